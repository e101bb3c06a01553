harnessgen_tests(deps_test deps)
