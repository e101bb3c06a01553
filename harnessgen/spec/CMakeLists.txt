harnessgen_library(spec mutators toolchain PkgConfig::re2)
harnessgen_resources(templates templates/helpers.c.in templates/prologue.c.in)
