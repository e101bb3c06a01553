# What probed code needs, the check that searches, and the program in which a leak is confirmed.
harnessgen_runtime_library(runtime_ct_probes difference.cc heap.cc library.cc recorder.cc)
harnessgen_runtime_library(runtime_ct check.cc examine.cc feedback.cc pair.cc steering.cc)
# harnessgen itself uses these too.
harnessgen_runtime_library(runtime_ct_pairs ledger.cc minimize.cc settings.cc twin.cc)
target_link_libraries(runtime_ct_pairs PUBLIC mutators)
harnessgen_runtime_library(runtime_ct_untouched untouched.cc)
set_source_files_properties(recorder.cc PROPERTIES COMPILE_OPTIONS "-fno-builtin;-mno-sse")
