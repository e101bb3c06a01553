harnessgen_tests(cover_e2e workspace)
add_dependencies(cover_e2e harnessgen austin testRunner)
