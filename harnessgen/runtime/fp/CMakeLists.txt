# harnessgen itself reads results and observations too.
add_library(runtime_fp_results OBJECT observation.cc result.cc)
target_compile_options(runtime_fp_results PRIVATE -O2)
harnessgen_runtime_library(runtime_fp build.cc check.cc decisions.cc heap.cc oracle.cc outputs.cc printed.cc
                           reported.cc statics.cc)
target_link_libraries(runtime_fp PRIVATE runtime_fp_results)
target_include_directories(runtime_fp PRIVATE ..)
harnessgen_resources(include harnessgen_fp.h harnessgen_fp_watch.h)
