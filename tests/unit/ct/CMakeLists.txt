harnessgen_tests(ct_test ct)
target_sources(ct_test PRIVATE ${PROJECT_SOURCE_DIR}/harnessgen/runtime/ct/heap.cc)
