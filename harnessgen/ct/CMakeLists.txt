add_subdirectory(rewriter)
add_subdirectory(../runtime/ct runtime)
add_subdirectory(../../tests/bench/ct bench)

harnessgen_library(ct campaign frontend spec ct_rewriter ct_pairs mutators stepper report toolchain)
target_link_libraries(ct PRIVATE system_llvm PkgConfig::re2)
harnessgen_resources(include templates/ct_prelude.h)
add_dependencies(ct runtime_ct runtime_ct_untouched)
