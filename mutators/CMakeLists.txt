file(GLOB sources CONFIGURE_DEPENDS *.cc strategies/*.cc)
harnessgen_runtime_library(mutators ${sources})
