# Clang's headers take most of the time here, so this folder has a precompiled header of its own.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(frontend STATIC ${sources})
target_link_libraries(frontend PUBLIC spec toolchain PRIVATE system_clang)
target_precompile_headers(frontend PRIVATE <clang/AST/AST.h> <clang/AST/ExprCXX.h> <clang/Lex/Preprocessor.h>
                          <filesystem> <fmt/format.h>)
