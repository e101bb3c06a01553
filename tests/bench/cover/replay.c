// Runs a fuzz target on the files named, for gcov. Each has a process of its own, so that a crash loses no other's
// counts.
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const char* data, size_t size);

int main(int count, char** files) {
  for (int i = 1; i < count; i++) {
    if (fork() == 0) {
      static char data[1 << 20];
      FILE* file = fopen(files[i], "rb");
      alarm(10);
      exit(file ? LLVMFuzzerTestOneInput(data, fread(data, 1, sizeof data, file)) : 1);
    }
    wait(NULL);
  }
  return 0;
}
