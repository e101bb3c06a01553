harnessgen_tests(deps_e2e workspace PkgConfig::re2)
add_dependencies(deps_e2e harnessgen mkcheck fuzz_test)
