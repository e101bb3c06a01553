harnessgen_resources(include harnessgen.h ct-fuzz.h austin.h)
