# How each kind of target is built. The build folder has the layout of an installation: programs in bin/, and all
# that they need at run time in lib/harnessgen/.

set(HARNESSGEN_RESOURCES ${PROJECT_BINARY_DIR}/lib/harnessgen)

set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-O1 -pthread -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${HARNESSGEN_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR})
add_link_options(-B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld)

# Tool code shares one precompiled header, so all of it is built with the same options.
add_library(tool_options INTERFACE)
target_link_libraries(tool_options INTERFACE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cc CONTENT "")
add_library(precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cc)
target_link_libraries(precompiled PRIVATE tool_options)
target_precompile_headers(precompiled PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <optional> <set>
                          <span> <string> <unordered_map> <vector> <fmt/format.h> <nlohmann/json.hpp>)

# harnessgen_library(NAME [LIBRARY]...): a part of the tool, made of the .cc files in the current folder. They are
# compiled as one, since most of the time goes to templates that they share. So their private names have to differ.
function(harnessgen_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC tool_options ${ARGN})
  target_precompile_headers(${name} REUSE_FROM precompiled)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
endfunction()

# harnessgen_program(NAME SOURCE [LIBRARY]...): a program in bin/.
function(harnessgen_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tool_options ${ARGN})
  install(TARGETS ${name})
endfunction()

# harnessgen_runtime_library(NAME SOURCE...): code that is linked into harnesses, as lib/harnessgen/libNAME.a.
function(harnessgen_runtime_library name)
  add_library(${name} STATIC ${ARGN})
  target_compile_options(${name} PRIVATE -O2)
  set_target_properties(${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${HARNESSGEN_RESOURCES})
endfunction()

# harnessgen_resources(FOLDER FILE...): headers or templates, copied to lib/harnessgen/FOLDER.
function(harnessgen_resources folder)
  foreach(file ${ARGN})
    cmake_path(GET file FILENAME name)
    configure_file(${file} ${HARNESSGEN_RESOURCES}/${folder}/${name} COPYONLY)
  endforeach()
endfunction()

install(DIRECTORY ${HARNESSGEN_RESOURCES} DESTINATION lib USE_SOURCE_PERMISSIONS)
