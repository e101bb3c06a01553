harnessgen_tests(fp_e2e workspace)
add_dependencies(fp_e2e harnessgen)
