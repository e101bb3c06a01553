harnessgen_library(spec mutators toolchain PkgConfig::re2)
harnessgen_resources(templates templates/prologue.c.in)
