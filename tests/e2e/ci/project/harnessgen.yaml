format: 1
cover:
  files: [shapes.c]
  budget: 5000x
ct:
  files: [secrets.c]
  build: [gcc -O1, gcc -O2]
  budget: 2000x
fp:
  files: [reals.c]
  pair: precision
  budget: 3000x
deps:
  command: make
