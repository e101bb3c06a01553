harnessgen_library(build_tracer PkgConfig::seccomp)
