harnessgen_tests(spec_test spec mutators)
