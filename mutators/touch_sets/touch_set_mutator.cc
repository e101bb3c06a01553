#include "mutators/touch_sets/touch_set_mutator.h"

#include <algorithm>
#include <bit>
#include <unordered_set>
#include <utility>

namespace harnessgen {
namespace {

using Recipes = std::unordered_set<uint32_t>;

bool Meets(const std::vector<uint32_t>& some, const Recipes& others) {
  return std::ranges::any_of(some, [&](uint32_t recipe) { return others.contains(recipe); });
}

TouchSet Sorted(TouchSet set) {
  std::sort(set.begin(), set.end());
  set.erase(std::unique(set.begin(), set.end()), set.end());
  return set;
}

}  // namespace

TouchSet DecodeTouchSet(std::string_view bytes, size_t candidates) {
  TouchSet set(candidates == 0 ? 0 : bytes.size() / sizeof(uint32_t));
  bytes.copy(reinterpret_cast<char*>(set.data()), set.size() * sizeof(uint32_t));
  for (uint32_t& file : set) file %= candidates;
  return Sorted(std::move(set));
}

std::string EncodeTouchSet(const TouchSet& set) {
  const auto* bytes = reinterpret_cast<const char*>(set.data());
  return {bytes, bytes + set.size() * sizeof(uint32_t)};
}

TouchSetMutator::TouchSetMutator(std::vector<Candidate> candidates, Effort effort, uint64_t seed)
    : candidates_(std::move(candidates)), random_(seed), alone_(candidates_.size()), elsewhere_(candidates_.size()) {
  if (effort != Effort::kExhaustive) PackSuspects();
  TouchSet plain, unused;
  for (uint32_t file = 0; file < candidates_.size(); ++file) {
    const Candidate& candidate = candidates_[file];
    if (candidate.unused) {
      unused.push_back(file);
    } else if (candidate.unpredictable || effort == Effort::kExhaustive) {
      OweAlone(file);
    } else if (candidate.suspects.empty()) {
      plain.push_back(file);
    }
  }
  if (plain.size() == 1) OweAlone(plain[0]);
  if (plain.size() > 1) owed_.push_back(plain);
  if (!unused.empty()) owed_.push_back(unused);

  // std::shuffle differs between standard libraries, and a seed should not.
  for (size_t left = plain.size(); left > 1; --left) std::swap(plain[left - 1], plain[random_() % left]);
  const size_t spot_checks = std::bit_width(plain.size() / 8);
  for (size_t index = 0; index < spot_checks; ++index) OweAlone(plain[index]);
  if (effort != Effort::kThorough) return;
  for (const uint32_t file : plain) spare_.push_back({file});
  std::erase_if(spare_, [&](const TouchSet& set) { return alone_[set[0]]; });
}

void TouchSetMutator::PackSuspects() {
  struct Pack {
    TouchSet files;
    Recipes reruns, suspects;
  };
  std::vector<Pack> packs;
  for (uint32_t file = 0; file < candidates_.size(); ++file) {
    const Candidate& candidate = candidates_[file];
    if (candidate.suspects.empty() || candidate.unpredictable) continue;
    auto pack = std::ranges::find_if(packs, [&](const Pack& other) {
      return !Meets(candidate.suspects, other.reruns) && !Meets(candidate.reruns, other.suspects);
    });
    if (pack == packs.end()) pack = packs.emplace(pack);
    pack->files.push_back(file);
    pack->reruns.insert(candidate.reruns.begin(), candidate.reruns.end());
    pack->suspects.insert(candidate.suspects.begin(), candidate.suspects.end());
  }
  std::ranges::sort(packs, std::greater(),
                    [](const Pack& pack) { return std::pair(pack.suspects.size(), ~pack.files[0]); });
  for (Pack& pack : packs) {
    if (pack.files.size() == 1) alone_[pack.files[0]] = true;
    owed_.push_back(std::move(pack.files));
  }
}

void TouchSetMutator::OweAlone(uint32_t file) {
  if (alone_[file]) return;
  alone_[file] = true;
  owed_.push_back({file});
}

void TouchSetMutator::KeepShard(const std::function<bool(size_t)>& ours) {
  size_t position = 0;
  for (std::deque<TouchSet>* queue : {&owed_, &spare_}) {
    for (TouchSet& set : std::exchange(*queue, {})) {
      if (ours(position++)) {
        queue->push_back(std::move(set));
      } else {
        for (const uint32_t file : set) elsewhere_[file] = true;
      }
    }
  }
}

void TouchSetMutator::Borrow(uint32_t file) {
  if (!elsewhere_[file]) return;
  elsewhere_[file] = alone_[file] = false;
  OweAlone(file);
}

void TouchSetMutator::Insist(uint32_t file) {
  Borrow(file);
  OweAlone(file);
}

std::optional<TouchSet> TouchSetMutator::Ask() {
  while (owed_.empty() && !spare_.empty()) {
    OweAlone(spare_.front()[0]);
    spare_.pop_front();
  }
  if (owed_.empty()) return std::nullopt;
  TouchSet set = std::move(owed_.front());
  owed_.pop_front();
  return set;
}

void TouchSetMutator::Tell(const TouchSet& set, const Feedback& feedback) {
  if (!feedback.surprising) return;
  // Where the predictions for a recipe failed once, none of them can be trusted.
  const Recipes doubtful(feedback.mispredicted.begin(), feedback.mispredicted.end());
  for (uint32_t file = 0; file < candidates_.size() && !doubtful.empty(); ++file) {
    if (Meets(candidates_[file].reruns, doubtful) || Meets(candidates_[file].suspects, doubtful)) OweAlone(file);
  }
  if (set.size() == 1) return;

  TouchSet rest = set;
  std::erase_if(rest, [&](uint32_t file) { return alone_[file]; });
  const auto middle = rest.size() == set.size() ? rest.begin() + std::ssize(rest) / 2 : rest.end();
  for (TouchSet part : {TouchSet(rest.begin(), middle), TouchSet(middle, rest.end())}) {
    if (part.size() == 1) OweAlone(part[0]);
    if (part.size() > 1) owed_.push_back(std::move(part));
  }
}

TouchSet TouchSetMutator::Vary(TouchSet set) {
  const uint64_t choice = random_() % 3;
  if (choice != 0 && !set.empty()) set.erase(set.begin() + static_cast<ptrdiff_t>(random_() % set.size()));
  if ((choice != 1 || set.empty()) && !candidates_.empty()) set.push_back(random_() % candidates_.size());
  return Sorted(std::move(set));
}

}  // namespace harnessgen
