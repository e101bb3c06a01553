harnessgen_library(stepper)
