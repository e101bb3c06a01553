harnessgen_tests(ci_e2e workspace campaign)
add_dependencies(ci_e2e harnessgen manual_man manual_bash manual_fish)
