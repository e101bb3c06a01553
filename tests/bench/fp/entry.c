/* One build of a subject, for the baselines. SOURCE defines FUNCTION, and ARGUMENTS is x[0], x[1] and so on. */
#include SOURCE

static __typeof__(&FUNCTION) volatile subject = FUNCTION;

int entry(const double* x) __asm__(ENTRY);
int entry(const double* x) { return subject(ARGUMENTS); }
