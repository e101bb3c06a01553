# harnessgen itself compares results too.
harnessgen_runtime_library(runtime_fp_results result.cc)
harnessgen_runtime_library(runtime_fp build.cc check.cc decisions.cc oracle.cc outputs.cc result.cc)
harnessgen_resources(include harnessgen_fp.h)
target_include_directories(runtime_fp PRIVATE ..)
