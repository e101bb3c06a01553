# For deps: sum.txt and copy.txt each read a file that they do not declare.
all: sum.txt copy.txt

sum.txt: first.dat
	cat first.dat second.dat > $@

copy.txt: sum.txt
	cat sum.txt third.dat > $@

clean:
	rm -f sum.txt copy.txt
