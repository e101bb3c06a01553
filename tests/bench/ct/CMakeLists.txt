# Only the benchmark builds these.
add_executable(add_probes EXCLUDE_FROM_ALL add_probes.cc)
target_link_libraries(add_probes PRIVATE ct)
add_library(endless_trace OBJECT EXCLUDE_FROM_ALL endless_trace.cc)
