harnessgen_library(build_tracer PkgConfig::re2 PkgConfig::seccomp)
