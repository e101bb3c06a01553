harnessgen_library(report toolchain PkgConfig::re2)
file(GLOB templates CONFIGURE_DEPENDS templates/*)
harnessgen_resources(templates ${templates})
