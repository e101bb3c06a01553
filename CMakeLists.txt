cmake_minimum_required(VERSION 3.25)
project(harnessgen VERSION 0.1.0 LANGUAGES C CXX)

option(HARNESSGEN_TESTS "Build the tests" OFF)
option(HARNESSGEN_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(specs)
add_subdirectory(mutators)
add_subdirectory(afl_glue)
add_subdirectory(harnessgen/runtime)
add_subdirectory(harnessgen/toolchain)
add_subdirectory(harnessgen/report)
add_subdirectory(harnessgen/cli)

if(HARNESSGEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
