harnessgen_library(deps build_tracer touch_sets touch_glue campaign report toolchain PkgConfig::re2 yaml-cpp)
harnessgen_resources(templates templates/deps_harness.c.in)
add_dependencies(deps touch_glue_libfuzzer touch_glue_afl touch_afl_mutator)
