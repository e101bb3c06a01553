# What harnessgen itself uses too, the check that searches, and the program in which a leak is confirmed.
add_library(ct_pairs OBJECT ledger.cc minimize.cc settings.cc twin.cc)
target_compile_options(ct_pairs PRIVATE -O2)
harnessgen_runtime_library(runtime_ct check.cc difference.cc examine.cc feedback.cc heap.cc library.cc pair.cc parts.cc
                           recorder.cc steering.cc $<TARGET_OBJECTS:ct_pairs>)
harnessgen_runtime_library(runtime_ct_untouched untouched.cc)
set_source_files_properties(recorder.cc PROPERTIES COMPILE_OPTIONS "-fno-builtin;-mno-sse")
