/* Greets if a product is above a half. With TYPE as float, one that is just above rounds down to it.

     harnessgen fp hello.c -f greet --build 'cc -DTYPE=float' --build 'cc -DTYPE=double'

     cc -DTYPE=float hello.c -o single && cc -DTYPE=double hello.c -o double
     harnessgen fp single double --start 0.5,1.0 */
#include <stdio.h>
#include <stdlib.h>

void greet(TYPE x, TYPE y) {
  const TYPE product = x * y;
  if (product > 0.5) {
    puts("hello");
  } else {
    puts("goodbye");
  }
}

int main(int argc, char** argv) {
  if (argc != 3) return 64;
  greet(atof(argv[1]), atof(argv[2]));
  return 0;
}
