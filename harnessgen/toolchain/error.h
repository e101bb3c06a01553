// The exception for everything that ends a command with status 2: bad input, a failed build, a missing tool.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace harnessgen {

class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace harnessgen
