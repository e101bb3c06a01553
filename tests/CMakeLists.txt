find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
add_compile_options(-O0)

add_library(test_options INTERFACE)
target_link_libraries(test_options INTERFACE GTest::gmock GTest::gtest rapidcheck tool_options)
add_library(test_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cc)
target_link_libraries(test_precompiled PRIVATE test_options toolchain)
target_precompile_headers(test_precompiled PRIVATE <filesystem> <fmt/format.h> <gmock/gmock.h> <gtest/gtest.h>
                          <nlohmann/json.hpp>)

# harnessgen_tests(NAME [LIBRARY]...): a GoogleTest program made of the .cc files in the current folder. It sits one
# level below the build folder, as bin/ does, so that it finds the same resources.
function(harnessgen_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_options toolchain GTest::gtest_main ${ARGN})
  target_precompile_headers(${name} REUSE_FROM test_precompiled)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 300 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()
# The precompiled header was built as position-independent code, and its users have to be too.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})

add_subdirectory(e2e)
file(GLOB suites CONFIGURE_DEPENDS unit/*/CMakeLists.txt e2e/*/CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
