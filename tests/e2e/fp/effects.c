// Whatever a caller can see of a call is part of its result.
// RUN: fp --pair precision --budget 500x
// OUTPUT: `a \* b > c` flips, but the results differ by no more than rounding
// THEN: for script in harnessgen-out/findings/*/show.sh; do test "$(sh "$script" 2>&1 | grep -v : | sort | uniq -u)" || exit; done
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void allocates(double a, double b, double** out) {
  *out = malloc(16);
  (*out)[0] = a;
  (*out)[1] = a * b > 3 ? 1 : 100;  // EXPECT: fp/branch
}

struct list {
  int size;
  int* items;
};
void collects(double a, double b, struct list* list) {
  list->items = calloc(list->size = 3, sizeof(int));
  list->items[2] = a * b > 3;  // EXPECT: fp/branch
}

static struct list pool[2];
struct list* head = pool;
void links(double a, double b) {
  head->size = a * b > 3;  // EXPECT: fp/branch
}

int bins[4];
void counts(double a, double b) {
  ++bins[a * b > 3];  // EXPECT: fp/branch
}

struct flags {
  unsigned low : 1, high : 1;
};
struct flags classifies(double a, double b) {
  return (struct flags){.high = a * b > 3};  // EXPECT: fp/branch
}

void notifies(double a, double b, void (*hit)(void)) {
  if (a * b > 3) hit();  // EXPECT: fp/branch
}

void tells(double a, double b, void (*side)(int)) {
  side(a * b > 3);  // EXPECT: fp/branch
}

void warns(double a, double b) {
  if (a * b > 3) fputs("too big\n", stderr);  // EXPECT: fp/branch
}

void fails(double a, double b) {
  if (a * b > 3) errno = ERANGE;  // EXPECT: fp/branch
}

double largest;
void keeps(double a, double b, double c, double** out) {
  *out = malloc(sizeof **out);
  largest = ** out = a * b > c ? a * b : c;
}
