harnessgen_library(fp cli confine mutators report runtime_fp_results toolchain)
add_subdirectory(../runtime/fp runtime)
