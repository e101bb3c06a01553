// Several engines that search one target at once, and pass their finds to each other.
#pragma once

#include <atomic>
#include <mutex>

#include "harnessgen/campaign/corpus.h"

namespace harnessgen::campaign {

class Team {
 public:
  explicit Team(unsigned size) : size_(size) {}

  unsigned size() const { return size_; }
  // Where AFL++'s main and secondary instances keep their queues.
  const fs::path& folder() const { return folder_.path(); }

  void Offer(unsigned member, const Bytes& input) {
    const std::scoped_lock lock(mutex_);
    if (size_ > 1 && known_.insert(Fingerprint(AsText(input))).second) finds_.emplace_back(member, input);
  }

  // The others' finds from `position` on, which it moves to the end.
  std::vector<Bytes> Take(unsigned member, size_t& position) {
    const std::scoped_lock lock(mutex_);
    std::vector<Bytes> inputs;
    for (; position < finds_.size(); ++position) {
      if (finds_[position].first != member) inputs.push_back(finds_[position].second);
    }
    return inputs;
  }

  std::atomic<bool> over = false;  // The first member to stop ends the search for all.

 private:
  const unsigned size_;
  const ScratchFolder folder_;
  std::mutex mutex_;
  std::set<std::string> known_;
  std::vector<std::pair<unsigned, Bytes>> finds_;
};

}  // namespace harnessgen::campaign
