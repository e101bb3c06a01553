harnessgen_library(campaign frontend spec report glue toolchain PkgConfig::re2)
add_dependencies(campaign runtime state_begin state_end glue_libfuzzer glue_afl afl_mutator)
