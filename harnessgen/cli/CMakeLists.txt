harnessgen_library(cli report toolchain)
target_link_libraries(cli PRIVATE CLI11::CLI11)
set_source_files_properties(command.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS HARNESSGEN_VERSION="${PROJECT_VERSION}")

harnessgen_program(harnessgen programs/harnessgen.cc cli cover)
target_link_libraries(harnessgen PRIVATE deps)
harnessgen_program(mkcheck programs/mkcheck.cc -Wl,--as-needed cli deps)
harnessgen_program(fuzz_test programs/fuzz_test.cc -Wl,--as-needed cli deps)
target_link_libraries(harnessgen PRIVATE ct)
harnessgen_program(ct-fuzz programs/ct_fuzz.cc cli ct)
harnessgen_program(ct-fuzz-afl-clang-fast programs/ct_fuzz_clang.cc cli ct)
harnessgen_program(ct-fuzz-afl-clang-fast++ programs/ct_fuzz_clang.cc cli ct)
target_link_libraries(harnessgen PRIVATE fp)
