// The cache of --leakage cache: 32 KiB in lines of 64 bytes, fully associative, evicting the least recently used.
#pragma once

#include <cstdint>
#include <list>
#include <unordered_map>

namespace harnessgen::ct {

class Cache {
 public:
  static constexpr uint32_t kLineBytes = 64, kLines = 512;

  // True for a hit.
  bool Touch(uint32_t line) {
    const auto [place, missed] = places_.try_emplace(line);
    if (!missed) {
      by_age_.splice(by_age_.begin(), by_age_, place->second);
      return true;
    }
    place->second = by_age_.insert(by_age_.begin(), line);
    if (by_age_.size() > kLines) {
      places_.erase(by_age_.back());
      by_age_.pop_back();
    }
    return false;
  }

 private:
  std::list<uint32_t> by_age_;
  std::unordered_map<uint32_t, std::list<uint32_t>::iterator> places_;
};

}  // namespace harnessgen::ct
