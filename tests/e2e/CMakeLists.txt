# `workspace` is for end-to-end tests written in C++. Each source file here with a RUN line is a test by itself.
add_library(workspace STATIC workspace.cc)
target_link_libraries(workspace PUBLIC test_options report)
target_precompile_headers(workspace REUSE_FROM test_precompiled)
set_source_files_properties(workspace.cc PROPERTIES COMPILE_DEFINITIONS
                            "SOURCE_ROOT=\"${PROJECT_SOURCE_DIR}\";BUILD_ROOT=\"${PROJECT_BINARY_DIR}\"")

add_executable(annotated_test annotated_test.cc)
target_link_libraries(annotated_test PRIVATE workspace PkgConfig::re2)
target_precompile_headers(annotated_test REUSE_FROM test_precompiled)
set_target_properties(annotated_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c *.cpp)
foreach(source ${sources})
  file(STRINGS ${source} runs REGEX "^// RUN: ")
  if(runs)
    add_test(NAME e2e/${source} COMMAND annotated_test ${CMAKE_CURRENT_SOURCE_DIR}/${source})
    set_tests_properties(e2e/${source} PROPERTIES TIMEOUT 300)
  endif()
endforeach()
