harnessgen_library(deps build_tracer touch_sets report toolchain PkgConfig::re2 yaml-cpp)
