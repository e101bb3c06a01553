# What probed code needs, the check that searches, and the program in which a leak is confirmed.
harnessgen_runtime_library(runtime_ct_probes difference.cc heap.cc library.cc recorder.cc)
harnessgen_runtime_library(runtime_ct check.cc examine.cc feedback.cc ledger.cc minimize.cc pair.cc steering.cc twin.cc)
harnessgen_runtime_library(runtime_ct_untouched untouched.cc)
set_source_files_properties(recorder.cc PROPERTIES COMPILE_OPTIONS "-fno-builtin;-mno-sse")
