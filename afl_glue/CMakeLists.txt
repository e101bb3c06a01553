harnessgen_runtime_library(glue mailbox.cc session.cc driver.cc)
target_link_libraries(glue PUBLIC mutators)
harnessgen_runtime_library(glue_libfuzzer libfuzzer.cc)
harnessgen_runtime_library(glue_afl afl_harness.cc)

add_library(afl_mutator MODULE afl_mutator.cc)
target_link_libraries(afl_mutator PRIVATE glue)
target_link_options(afl_mutator PRIVATE -Wl,--exclude-libs,ALL)
set_target_properties(afl_mutator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${HARNESSGEN_RESOURCES})
