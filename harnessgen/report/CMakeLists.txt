harnessgen_library(report toolchain)
