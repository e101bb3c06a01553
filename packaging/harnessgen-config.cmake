# find_package(harnessgen) gives:
#
#   harnessgen::harnessgen    the program
#   harnessgen::annotations   the include path of harnessgen.h, ct-fuzz.h and austin.h
#   harnessgen_add_test(NAME CHECK [TARGET target] [SOURCES file...] [FUNCTIONS name...] [OPTIONS word...])
#
# The last adds a CTest test that runs CHECK on a target's sources, as that target compiles and links them. SOURCES are
# further files, such as specs. `deps` takes no target: it checks the whole build.

if(CMAKE_VERSION VERSION_LESS 4.4)
  set(harnessgen_FOUND FALSE)
  set(harnessgen_NOT_FOUND_MESSAGE "harnessgen needs CMake 4.4 or later")
  return()
endif()
cmake_policy(VERSION 4.4)

if(NOT TARGET harnessgen::harnessgen)
  get_filename_component(_harnessgen_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_harnessgen_prefix "${_harnessgen_prefix}/../../.." ABSOLUTE)
  add_executable(harnessgen::harnessgen IMPORTED)
  set_target_properties(harnessgen::harnessgen PROPERTIES IMPORTED_LOCATION "${_harnessgen_prefix}/bin/harnessgen")
  add_library(harnessgen::annotations INTERFACE IMPORTED)
  set_target_properties(harnessgen::annotations PROPERTIES INTERFACE_INCLUDE_DIRECTORIES
                        "${_harnessgen_prefix}/lib/harnessgen/include")
  unset(_harnessgen_prefix)
endif()

# The linker's words for the items, and for all that those link.
function(_harnessgen_libraries result seen)
  set(words)
  foreach(item IN LISTS ARGN)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" item "${item}")
    if(item IN_LIST seen OR item MATCHES "^::@|-NOTFOUND$|\\$<")
      continue()
    elseif(TARGET ${item})
      get_target_property(type ${item} TYPE)
      if(type STREQUAL "OBJECT_LIBRARY")
        list(APPEND words "$<TARGET_OBJECTS:${item}>")
      elseif(NOT type STREQUAL "INTERFACE_LIBRARY")
        list(APPEND words "$<TARGET_LINKER_FILE:${item}>")
      endif()
      get_target_property(linked ${item} INTERFACE_LINK_LIBRARIES)
      _harnessgen_libraries(further "${seen};${item}" ${linked})
      list(APPEND words ${further})
    elseif(item MATCHES "^[-/]")
      list(APPEND words "${item}")
    else()
      list(APPEND words "-l${item}")
    endif()
  endforeach()
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

function(harnessgen_add_test name check)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "TARGET" "SOURCES;FUNCTIONS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT check MATCHES "^(cover|ct|fp|deps)$")
    message(FATAL_ERROR "harnessgen_add_test(NAME cover|ct|fp|deps [TARGET] [SOURCES] [FUNCTIONS] [OPTIONS])")
  endif()
  set(words ${check} -o "${CMAKE_CURRENT_BINARY_DIR}/harnessgen-out/${name}" ${arg_OPTIONS} ${arg_SOURCES})
  foreach(function IN LISTS arg_FUNCTIONS)
    list(APPEND words -f "${function}")
  endforeach()

  if(check STREQUAL "deps")
    list(APPEND words --root "${CMAKE_SOURCE_DIR}" --root "${CMAKE_BINARY_DIR}"
         -- "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}")
  elseif(DEFINED arg_TARGET)
    set_target_properties(${arg_TARGET} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    get_target_property(folder ${arg_TARGET} SOURCE_DIR)
    get_target_property(built ${arg_TARGET} BINARY_DIR)
    get_target_property(sources ${arg_TARGET} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.(c|cc|cpp|cxx|C|s|S)$|^\\$<TARGET_OBJECTS:")
    foreach(source IN LISTS sources)
      if(IS_ABSOLUTE "${source}" OR source MATCHES "^\\$<")
        list(APPEND words "${source}")
      elseif(EXISTS "${folder}/${source}")
        list(APPEND words "${folder}/${source}")
      else()
        list(APPEND words "${built}/${source}")
      endif()
    endforeach()
    get_target_property(linked ${arg_TARGET} LINK_LIBRARIES)
    _harnessgen_libraries(libraries ${arg_TARGET} ${linked})
    # The database has no entry for a spec, which needs the target's headers too.
    set(includes "$<TARGET_PROPERTY:${arg_TARGET},INCLUDE_DIRECTORIES>")
    set(defines "$<TARGET_PROPERTY:${arg_TARGET},COMPILE_DEFINITIONS>")
    list(APPEND words -p "${CMAKE_BINARY_DIR}" -- "-I$<JOIN:${includes}$<SEMICOLON>${folder},$<SEMICOLON>-I>"
         "-D$<JOIN:${defines}$<SEMICOLON>__HARNESSGEN__,$<SEMICOLON>-D>" ${libraries})
  endif()
  # In the source folder, it finds harnessgen.yaml and the baseline.
  add_test(NAME ${name} COMMAND harnessgen::harnessgen ${words} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
           COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES LABELS harnessgen RUN_SERIAL ON)
endfunction()
