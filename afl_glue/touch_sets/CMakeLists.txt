harnessgen_runtime_library(touch_glue channel.cc harness.cc)
harnessgen_runtime_library(touch_glue_libfuzzer libfuzzer.cc)
harnessgen_runtime_library(touch_glue_afl afl_harness.cc)
harnessgen_resources(include harnessgen_touch.h)

add_library(touch_afl_mutator MODULE afl_mutator.cc)
target_link_libraries(touch_afl_mutator PRIVATE touch_glue)
target_link_options(touch_afl_mutator PRIVATE -Wl,--exclude-libs,ALL)
set_target_properties(touch_afl_mutator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${HARNESSGEN_RESOURCES})
