// RUN: cover -f stack_top_two -f stack_join --budget 5000x
// OUTPUT: stack +made by stack_new, changed by stack_push
// OUTPUT: \n8 of 8 branch outcomes
// THEN: grep -q 'stack_push(stack_1, ' harnessgen-out/tests/stack_top_two_test.c
// THEN: cc -fsanitize=address harnessgen-out/tests/stack_top_two_test.c -o test && ./test
#include <stdlib.h>

// Too large to be made up field by field, and `size` has to be in range.
typedef struct stack {
  int items[100];
  int size;
  struct stack* below;
} stack;

stack* stack_new(void) { return calloc(1, sizeof(stack)); }

void stack_free(stack* stack) {
  if (stack->below) stack_free(stack->below);
  free(stack);
}

void stack_push(stack* stack, int item) { stack->items[stack->size++] = item; }

int stack_top_two(const stack* stack) {
  if (stack->size < 2) return -1;
  return stack->items[stack->size - 1] - stack->items[stack->size - 2] == 5000 ? 1 : 0;
}

// It takes `below` over, so that one must not be freed a second time.
int stack_join(stack* stack, struct stack* below) {
  if (stack->below) return -1;
  stack->below = below;
  return below->size == 3 ? 1 : 0;
}
