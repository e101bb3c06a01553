add_subdirectory(rewriter)
add_subdirectory(../runtime/ct runtime)
add_subdirectory(../../tests/bench/ct bench)

harnessgen_library(ct ct_rewriter stepper report toolchain)
target_link_libraries(ct PRIVATE system_llvm PkgConfig::re2)
