harnessgen_library(austin_commands cover)
harnessgen_runtime_library(unwrapped ${PROJECT_SOURCE_DIR}/harnessgen/runtime/cover/unwrapped.cc)
add_dependencies(austin_commands unwrapped)

# -lAustinLib finds a linker script, which names the parts of a harness. state_end has to follow the user's object.
file(GLOB libfuzzer ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib/*/libclang_rt.fuzzer.a
     ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib/linux/libclang_rt.fuzzer-x86_64.a)
file(CONFIGURE OUTPUT ${HARNESSGEN_RESOURCES}/libAustinLib.a CONTENT
     "EXTERN(hg_data_end)\nGROUP(-lstate_end \"${libfuzzer}\" -lglue_libfuzzer -lruntime_cover -lruntime -lglue -lmutators -lunwrapped)\n")
