#include "harnessgen/spec/lengths.h"

#include <re2/re2.h>

namespace harnessgen {
namespace {

bool SoundsLikeLength(const std::string& name) {
  static const RE2 kLength(
      "(?i)_*(?:[nl]|nb|nr|num|nmemb|n[a-z]+s|(?:n|nb|nr|num|number|len|length|size|count)_.*|num[a-z]+s|"
      ".*(?:len|length|size|sz|count|cnt|bytes|capacity|_cap|_n|_num))[0-9_]*|(?-i:n[A-Z].*)|n[0-9]|cap");
  static const RE2 kOther("(?i).*(?:bit|elem.*size|item.?size|block.?size|word.?size|step|stride|shift).*");
  return RE2::FullMatch(name, kLength) && !RE2::FullMatch(name, kOther);
}

// It may well name the last element, and not the one after it.
bool SoundsLikePosition(const std::string& name) {
  static const RE2 kPosition(
      "(?i)[hijkr]|hi|.*(?:high|last|right|upper|top|pos|position|index|idx|offset|off|start|lo|low|left)");
  return RE2::FullMatch(name, kPosition);
}

std::string Lowered(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  return text;
}

// "src" and "src_len", "a" and "alen" or "na".
bool NamedAfter(const std::string& length, const std::string& pointer) {
  static const RE2 kAffix("(?i)^(?:n|nb|num|len|length|size|count)_?$|^_?(?:len|length|size|sz|count|cnt|bytes|n)$");
  const std::string whole = Lowered(length), part = Lowered(pointer);
  return (whole.starts_with(part) && RE2::FullMatch(whole.substr(part.size()), kAffix)) ||
         (whole.ends_with(part) && RE2::FullMatch(whole.substr(0, whole.size() - part.size()), kAffix));
}

bool IsCount(const Sibling& x) {
  return x.type->kind == Type::Kind::kInteger && x.type->form == Form::kPlain && !x.settled;
}

bool IsBuffer(const Sibling& x, Usages& usages) {
  if (!x.pointee || x.settled || x.pointee->kind == Type::Kind::kFunction || x.pointee->kind == Type::Kind::kStream ||
      x.pointee->kind == Type::Kind::kOpaque) {
    return false;
  }
  const Usage& usage = usages.Of(x.slot);
  return usage.moved || (usage.escapes && x.pointee->kind != Type::Kind::kStruct);
}

// How strongly the code and the names say that `length` counts the elements of `pointer`. Zero if they do not.
int Evidence(const std::vector<Sibling>& siblings, size_t pointer, size_t length, Usages& usages) {
  const Sibling &buffer = siblings[pointer], &count = siblings[length];
  const Usage &use = usages.Of(buffer.slot), &number = usages.Of(count.slot);
  const bool named = NamedAfter(count.name, buffer.name), sounds = named || SoundsLikeLength(count.name);
  if (use.strided || Overlap(use.indices, number.parts) || (use.string && !named && !use.writes)) return 0;
  const bool bounds = Overlap(use.indices, number.ordered), sizes = Overlap(use.sizes, number.copies);
  if (!sounds)
    return (bounds || sizes) && !SoundsLikePosition(count.name) && !IndexedBySibling(siblings, pointer, length, usages);
  const auto buffers = std::ranges::count_if(siblings, [&](const Sibling& x) { return IsBuffer(x, usages); });
  // In f(out, in, n) or f(in, out, n), being next to n says nothing of how much is written.
  const bool adjacent =
      (length == pointer + 1 && (!use.writes || buffers == 1)) || (length + 1 == pointer && buffers == 1);
  const int evidence = 8 * named + 4 * (bounds || sizes) + 3 * adjacent + 2 * Overlap(use.indices, number.copies);
  return evidence > 0 ? evidence + 1 : 0;
}

bool EndsAt(const Sibling& begin, const Sibling& end, Usages& usages) {
  if (!end.pointee || end.settled || end.pointee->key != begin.pointee->key) return false;
  const Usage &first = usages.Of(begin.slot), &second = usages.Of(end.slot);
  return Overlap(first.ordered, second.copies) || Overlap(first.compared, second.copies);
}

}  // namespace

bool IndexedBySibling(const std::vector<Sibling>& siblings, size_t pointer, size_t length, Usages& usages) {
  const Usage& use = usages.Of(siblings[pointer].slot);
  for (size_t other = 0; other < siblings.size(); ++other) {
    if (other == length || siblings[other].type->kind != Type::Kind::kInteger) continue;
    const Usage& number = usages.Of(siblings[other].slot);
    const bool checked =
        length < siblings.size() && usages.Of(siblings[length].slot).ordered.contains(siblings[other].slot);
    if (!checked && (Overlap(use.indices, number.copies) || Overlap(use.indices, number.parts) ||
                     Overlap(use.sizes, number.copies))) {
      return true;
    }
  }
  return false;
}

std::vector<Pairing> InferLengths(const std::vector<Sibling>& siblings, Usages& usages) {
  static const RE2 kEnd("(?i).*(?:end|limit|stop)");
  std::vector<Pairing> pairings;
  for (size_t pointer = 0; pointer < siblings.size(); ++pointer) {
    if (!IsBuffer(siblings[pointer], usages) || std::ranges::count(pairings, pointer, &Pairing::limit)) continue;
    if (pointer + 1 < siblings.size() && EndsAt(siblings[pointer], siblings[pointer + 1], usages)) {
      pairings.push_back({pointer, pointer + 1, RE2::FullMatch(siblings[pointer + 1].name, kEnd)});
      continue;
    }
    int strongest = 0;
    size_t best = 0;
    for (size_t length = 0; length < siblings.size(); ++length) {
      const int evidence = IsCount(siblings[length]) ? Evidence(siblings, pointer, length, usages) : 0;
      if (evidence > strongest) std::tie(strongest, best) = std::pair(evidence, length);
    }
    if (strongest == 0) continue;
    const bool own = strongest > 8 || std::ranges::none_of(siblings, [&](const Sibling& x) {
                       return NamedAfter(siblings[best].name, x.name);
                     });
    const bool alone = !IndexedBySibling(siblings, pointer, best, usages) && !usages.Of(siblings[pointer].slot).string;
    pairings.push_back({pointer, best, strongest > 3 && own && alone});
  }
  return pairings;
}

}  // namespace harnessgen
