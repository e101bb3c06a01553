harnessgen_library(campaign frontend spec report glue toolchain PkgConfig::re2)
add_dependencies(campaign runtime state_begin state_end glue_libfuzzer glue_afl afl_mutator)
file(GLOB templates CONFIGURE_DEPENDS templates/*)
harnessgen_resources(templates ${templates})

# `emit --oss-fuzz` ships the sources of what a harness links.
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ../../mutators/* ../../afl_glue/* ../runtime/*)
list(FILTER shipped INCLUDE REGEX "\\.(cc|h)$")
list(FILTER shipped EXCLUDE REGEX "/touch_sets/|/afl_mutator|/untouched")
list(APPEND shipped LICENSE)
foreach(file ${shipped})
  add_custom_command(OUTPUT ${HARNESSGEN_RESOURCES}/src/${file} DEPENDS ${PROJECT_SOURCE_DIR}/${file}
                     COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${file} ${HARNESSGEN_RESOURCES}/src/${file})
endforeach()
list(TRANSFORM shipped PREPEND ${HARNESSGEN_RESOURCES}/src/)
add_custom_target(shipped_sources DEPENDS ${shipped})
add_dependencies(campaign shipped_sources)
