// RUN: cover --budget 20000x
// OUTPUT: \n33 of 34 branch outcomes
// OUTPUT: size +the length of data
// OUTPUT: name +a string of up to
// OUTPUT: compare +a stub
// OUTPUT: mode +a global
// THEN: for test in list buffer callback; do cc harnessgen-out/tests/${test}_test.c -o test && ./test || exit; done
#include <stddef.h>
#include <string.h>

struct node {
  int key;
  struct node* next;
};

struct packet {
  unsigned kind : 3, urgent : 1;
  union {
    float real;
    short parts[2];
  } body;
};

int mode;

int list(const struct node* node) {
  int rises = 0;
  for (; node && node->next; node = node->next) rises += node->next->key == node->key + 17;
  return rises == 2 ? 1 : 0;
}

int buffer(const void* data, size_t size, int* sum) {
  const unsigned char* bytes = data;
  *sum = 0;
  for (size_t i = 0; i < size; i++) *sum += bytes[i];
  if (size > 6 && memcmp(data, "\x89PNG", 4) == 0) return 1;
  return 0;
}

int text(const char* name) {
  if (name == NULL) return -1;
  return strcmp(name, "--no-such-option") == 0 ? 1 : 0;
}

int fields(struct packet packet) {
  if (packet.kind == 5 && packet.urgent) return packet.body.parts[1] == -321 ? 1 : 2;
  return 0;
}

int alias(int* to, const int* from) {
  *to = 1;
  if (to == from) return 1;
  return 0;
}

int callback(int (*compare)(int, int)) {
  if (compare(1, 2) == 7 && compare(2, 1) == -7) return 1;
  return 0;
}

int state(int x) {
  static int calls;
  if (calls++ > 0) __builtin_trap();  // Only if state were kept between executions.
  if (mode == 4242) return x > 0 ? 1 : 2;
  return 0;
}
