#include "harnessgen/spec/program.h"

namespace harnessgen {

std::string_view Unqualified(std::string_view name) {
  const size_t scope = name.substr(0, name.find('<')).rfind("::");
  return scope == std::string_view::npos ? name : name.substr(scope + 2);
}

std::string Declare(std::string_view spelling, std::string_view name) {
  const size_t at = spelling.rfind('@');
  if (at == std::string_view::npos) return std::string(spelling) + ' ' + std::string(name);
  const std::string_view after = spelling.substr(at + 1);
  std::string text(spelling.substr(0, at));
  const bool binds_tighter = name.starts_with('*') && (after.starts_with('[') || after.starts_with('('));
  text += binds_tighter ? '(' + std::string(name) + ')' : std::string(name);
  text += after;
  while (text.ends_with(' ')) text.pop_back();
  return text;
}

}  // namespace harnessgen
