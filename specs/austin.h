/* AUSTIN's annotations. harnessgen includes this file in every source, since they are used with no header. Include it
   yourself to compile them to nothing elsewhere. You may copy it under any licence. */
#ifndef HARNESSGEN_AUSTIN_H
#define HARNESSGEN_AUSTIN_H

#ifdef __HARNESSGEN__
void Austin__Assume(unsigned int count, ...);
void Austin__Assume__Init(unsigned int count, ...);
void Austin__Assume__Array(unsigned int length, ...);
#else
#define Austin__Assume(...)
#define Austin__Assume__Init(...)
#define Austin__Assume__Array(...)
#endif

#endif
