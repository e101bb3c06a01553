file(GLOB sources CONFIGURE_DEPENDS *.cc)
harnessgen_runtime_library(runtime ${sources})
harnessgen_runtime_library(runtime_cover cover/check.cc)
harnessgen_runtime_library(state_begin marks/state_begin.cc)
harnessgen_runtime_library(state_end marks/state_end.cc)
harnessgen_resources(include harnessgen_abi.h)

# The tool confines the plain builds that it runs in the same way.
add_library(confine STATIC confine.cc)
