#include "harnessgen/runtime/fp/reported.h"

#include <cxxabi.h>

#include <cfloat>
#include <cstdlib>
#include <exception>
#include <typeinfo>

#include "harnessgen/runtime/fp/harnessgen_fp.h"
#include "harnessgen/runtime/guard.h"

namespace harnessgen::fp {
namespace {

Reported reported;
const char* callback;  // The last one that was called.

void Add(long double number, int bytes, const char* receiver) {
  constexpr size_t kMost = 1 << 20;
  if (!runtime::recording) return;
  reported.partial |= bytes < 0 || reported.numbers.size() == kMost;
  if (bytes < 0 || reported.numbers.size() == kMost) return;
  const uint64_t exact = bytes > 0 ? 0 : number < 0 ? static_cast<int64_t>(number) : static_cast<uint64_t>(number);
  const double epsilon = bytes == 0 ? 0 : bytes == 4 ? FLT_EPSILON : DBL_EPSILON;
  reported.numbers.push_back({{static_cast<double>(number), exact, epsilon}, receiver});
}

// It is the same type in any precision.
std::string TypeOfException() {
  const std::type_info* type = abi::__cxa_current_exception_type();
  if (!type) return "a foreign exception";
  char* demangled = abi::__cxa_demangle(type->name() + (*type->name() == '*'), nullptr, nullptr, nullptr);
  std::string name = demangled ? demangled : type->name();
  std::free(demangled);
  for (const std::string_view real : {"long double", "double", "float"}) {
    for (size_t at = 0; (at = name.find(real, at)) != std::string::npos;) name.replace(at, real.size(), "real");
  }
  return name;
}

std::string ContentOfException() {
  try {
    throw;
  } catch (const std::exception& error) {
    return std::string(": ") + error.what();
  } catch (const std::string& text) {
    return ": " + text;
  } catch (const char* text) {
    return std::string(": ") + (text ? text : "");
  } catch (int code) {
    return ": " + std::to_string(code);
  } catch (...) {
    reported.partial = true;
    return "";
  }
}

}  // namespace

const Reported& TheReported() { return reported; }

void ForgetReported() {
  reported.numbers.clear();
  reported.exception.clear();
  reported.callbacks = 0;
  reported.sequence = 0;
  reported.partial = false;
}

}  // namespace harnessgen::fp

using namespace harnessgen::fp;

extern "C" {

void hg_fp_output(long double number, int bytes) { Add(number, bytes, nullptr); }

void hg_fp_called_back(const char* name) {
  callback = name;
  ++reported.callbacks;
  reported.sequence = reported.sequence * 31 + std::hash<std::string_view>()(name);
}

void hg_fp_passed(long double number, int bytes) { Add(number, bytes, callback); }

void hg_fp_passed_text(const char* text) {
  static Result parts;
  parts.size = 0;
  parts.AddText(text ? text : "");
  for (const Value& value : parts.values()) reported.numbers.push_back({value, callback});
}

void hg_fp_threw() { reported.exception = TypeOfException() + ContentOfException(); }

}  // extern "C"
