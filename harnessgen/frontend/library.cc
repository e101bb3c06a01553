#include "harnessgen/frontend/library.h"

#include <map>

namespace harnessgen::frontend {

std::string_view RolesOf(std::string_view function) {
  static const std::map<std::string_view, std::string_view> kRoles = {
      {"bcmp", "rrn"},       {"bcopy", "rwn"},    {"bzero", "wn"},        {"explicit_bzero", "wn"}, {"fgets", "wn-"},
      {"fread", "w-n-"},     {"free", "f"},       {"fwrite", "r-n-"},     {"memchr", "r-n"},        {"memcmp", "rrn"},
      {"memcpy", "wrn"},     {"memmove", "wrn"},  {"mempcpy", "wrn"},     {"memrchr", "r-n"},       {"memset", "w-n"},
      {"read", "-wn"},       {"realloc", "f-"},   {"snprintf", "wns"},    {"sprintf", "ws"},        {"stpcpy", "ws"},
      {"strcat", "as"},      {"strcpy", "ws"},    {"strncasecmp", "ttn"}, {"strncat", "at-"},       {"strncmp", "ttn"},
      {"strncpy", "wtn"},    {"strndup", "tn"},   {"strnlen", "tn"},      {"strtok", "as"},         {"strtok_r", "as-"},
      {"vsnprintf", "wns-"}, {"vsprintf", "ws-"}, {"write", "-rn"},
  };
  const auto found = kRoles.find(function);
  return found == kRoles.end() ? "" : found->second;
}

bool LeavesInOrder(std::string_view function) {
  return function.ends_with("exit") || function == "_Exit" || function.ends_with("longjmp");
}

}  // namespace harnessgen::frontend
