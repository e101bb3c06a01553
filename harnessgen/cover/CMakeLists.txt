harnessgen_library(cover campaign confine)
add_dependencies(cover runtime_cover)
file(GLOB templates CONFIGURE_DEPENDS templates/*)
harnessgen_resources(templates ${templates})
