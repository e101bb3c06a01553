harnessgen_library(toolchain)
target_link_libraries(toolchain PRIVATE PkgConfig::re2)
set_source_files_properties(installation.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
                            "HARNESSGEN_LLVM_ROOT=\"${LLVM_INSTALL_PREFIX}\";HARNESSGEN_LLVM_MAJOR=${LLVM_VERSION_MAJOR};HARNESSGEN_VERSION=\"${PROJECT_VERSION}\"")
