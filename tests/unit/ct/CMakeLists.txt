harnessgen_tests(ct_test ct)
