# Clang's headers take most of the time here, and the shared precompiled header lacks them.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(frontend STATIC ${sources})
target_link_libraries(frontend PUBLIC spec toolchain PRIVATE system_clang)
set_target_properties(frontend PROPERTIES UNITY_BUILD ON)
