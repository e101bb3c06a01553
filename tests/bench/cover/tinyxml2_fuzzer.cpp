// A plain fuzz target for tinyxml2, which has none: parse the input, and print what was parsed.
#include <tinyxml2.h>

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  tinyxml2::XMLDocument document;
  if (document.Parse(data, size) != tinyxml2::XML_SUCCESS) return 0;
  tinyxml2::XMLPrinter printer;
  document.Print(&printer);
  return 0;
}
