harnessgen_library(toolchain)
set_source_files_properties(installation.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
                            "HARNESSGEN_LLVM_ROOT=\"${LLVM_INSTALL_PREFIX}\";HARNESSGEN_LLVM_MAJOR=${LLVM_VERSION_MAJOR}")
