harnessgen_tests(fp_test fp)
