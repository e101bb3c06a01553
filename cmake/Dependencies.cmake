# The libraries that harnessgen is built on, all from the system.

set(HARNESSGEN_LLVM 19 CACHE STRING "The major version of LLVM and Clang to build on")
find_package(LLVM REQUIRED CONFIG PATHS /usr/lib/llvm-${HARNESSGEN_LLVM}/lib/cmake/llvm NO_DEFAULT_PATH)
find_library(CLANG_CPP_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
add_library(system_llvm INTERFACE)
target_include_directories(system_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(system_llvm INTERFACE LLVM)
add_library(system_clang INTERFACE)
target_link_libraries(system_clang INTERFACE ${CLANG_CPP_LIBRARY} system_llvm)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
