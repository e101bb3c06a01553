harnessgen_library(cli report toolchain)
target_link_libraries(cli PRIVATE CLI11::CLI11)
set_source_files_properties(command.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS HARNESSGEN_VERSION="${PROJECT_VERSION}")

harnessgen_program(harnessgen programs/harnessgen.cc cli)
