/* ct-fuzz's annotations, as spellings of those in harnessgen.h. You may copy this file under any licence. */
#ifndef HARNESSGEN_CT_FUZZ_H
#define HARNESSGEN_CT_FUZZ_H

#include "harnessgen.h"

#define CT_FUZZ_SPEC HG_SPEC
#define CT_FUZZ_ASSUME(condition) HG_ASSUME(condition)
#define __ct_fuzz_public_in(value) HG_PUBLIC(value)
#define __ct_fuzz_ptr_len(pointer, length, longest) HG_ARRAY(pointer, length, longest)

#define CT_FUZZ_SEED(result, function, ...) HG_SEEDS(function)
#define SEED_UNIT(type, name, ...) type name = __VA_ARGS__;
#define SEED_1D_ARR(type, name, length, ...) type name[length] = __VA_ARGS__;
#define SEED_2D_ARR(type, name, rows, columns, ...) type name[rows][columns] = __VA_ARGS__;
#define SEED_3D_ARR(type, name, planes, rows, columns, ...) type name[planes][rows][columns] = __VA_ARGS__;
#define PRODUCE(function, ...) HG_EXAMPLE(__VA_ARGS__);

#endif
