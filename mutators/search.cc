#include "mutators/search.h"

#include "mutators/doubt.h"

namespace harnessgen {
namespace {

// In executions of ordinary cost.
double Cost(ByteView input, const Trace& trace) { return 1 + static_cast<double>(trace.steps + input.size()) / 1000; }

}  // namespace

Search::Search(const Model& model, const Settings& settings, Listener& listener)
    : lab_(model, settings.seed, settings.engine), schedule_(lab_, settings.strategies), listener_(listener) {
  AppendSimplest(model, 0, adopted_.emplace_back());
}

Request Search::Ask() {
  if (retries_ > 0) return request_;
  from_task_ = adopted_.empty();
  if (!from_task_) return request_ = {adopted_.front(), kUsualSteps};
  while (task_.done()) BeginTurn();
  return request_ = {ByteView(*lab_.input).first(std::min(lab_.input->size(), kMaxInput)),
                     std::clamp(2 * lab_.usual_steps, kUsualSteps, kLongestSteps)};
}

void Search::BeginTurn() {
  choice_ = schedule_.Next();
  turn_cost_ = turn_reward_ = 0;
  turn_distance_ = kFar;
  task_ = kStrategies[choice_.strategy].take_turn(lab_, choice_.turn);
  task_.handle().resume();
}

void Search::EndTurn() {
  schedule_.Account(choice_, turn_cost_, turn_reward_);
  task_ = {};
}

void Search::Tell(const Trace& trace) {
  const ByteView input = request_.input;
  Observe(input, trace);
  turn_cost_ += Cost(input, trace);
  if (Retry(input, trace)) return;
  if (trace.ending == Ending::kShort || (trace.ending == Ending::kSlow && request_.step_limit >= kLongSteps))
    NoteFailure(input, trace);
  retries_ = 0;
  if (!from_task_) return adopted_.pop_front();

  const bool directed = kStrategies[choice_.strategy].suits != nullptr;
  // A turn that keeps getting nearer goes on.
  if (const double distance = directed ? lab_.archive.goal(choice_.turn.goal).distance : 0;
      distance < 0.95 * turn_distance_) {
    if (turn_distance_ < kFar) choice_.allowance = std::clamp(turn_cost_ + 300, choice_.allowance, 6000.0);
    turn_distance_ = distance;
  }
  if (turn_cost_ >= choice_.allowance * (1 + lab_.usual_steps / 1000.0) ||
      (directed && lab_.archive.goal(choice_.turn.goal).met))
    return EndTurn();
  lab_.trace = &trace;
  lab_.waiting.resume();
  if (task_.done()) EndTurn();
}

void Search::Observe(ByteView input, const Trace& trace) {
  ++executions_;
  cost_ += Cost(input, trace);
  if (trace.ending == Ending::kShort) return;
  const Gain gain = lab_.archive.Note(input, trace);
  turn_reward_ += gain.reward;
  if (gain.met) cost_at_gain_ = cost_;
  if (gain.kept) {
    lab_.codec.Parse(input, sample_);
    listener_.Kept(sample_.bytes);
  }
  if (trace.ending == Ending::kFault || trace.ending == Ending::kGuess) NoteFailure(input, trace);
}

bool Search::Retry(ByteView input, const Trace& trace) {
  constexpr int kMostRetries = 24;
  if (retries_ >= kMostRetries) return false;
  if (trace.ending == Ending::kShort) {
    lab_.codec.Parse(input, sample_);
    if (trace.object >= sample_.objects.size()) return false;
    Bytes grown = sample_.bytes;
    if (!Grow(lab_.codec, sample_, trace.object, trace.needed, grown) || grown.size() > kMaxInput) return false;
    const uint32_t shape = sample_.fields[sample_.objects[trace.object]].shape;
    const uint32_t size = std::max(1U, lab_.model.shapes[lab_.model.shapes[shape].element].size);
    lab_.mutator.LearnCount(shape, (trace.needed + size - 1) / size);
    retry_ = std::move(grown);
    request_.input = retry_;
  } else if (trace.ending == Ending::kSlow && request_.step_limit < kLongSteps && DeservesPatience(trace)) {
    request_.step_limit = kLongSteps;
  } else if (trace.ending == Ending::kSlow && request_.step_limit == kLongSteps && executions_ == 2) {
    request_.step_limit = kLongestSteps;  // Even the simplest input is slow, so perhaps they all are.
  } else {
    return false;
  }
  ++retries_;
  return true;
}

// A slow input gets a long try if it may be a hang not yet looked at, or if it was on its way to an open goal.
bool Search::DeservesPatience(const Trace& trace) {
  // Later hangs get their turn ever more rarely, as a loop may be merely long for some inputs and endless for others.
  const uint32_t seen = ++patience_[trace.cause];
  bool deserves = !from_task_ || seen <= 2 || (std::has_single_bit(seen) && std::countr_zero(seen) % 3 == 0);
  for (const Event& event : trace.events()) {
    const Goal& goal = lab_.archive.goal(event);
    if (goal.met || goal.weight == 0) continue;
    const uint64_t key = ~(uint64_t{event.site} << 32 | event.outcome);
    deserves |= patience_.try_emplace(key, 1).second;
  }
  return deserves;
}

void Search::NoteFailure(ByteView input, const Trace& trace) {
  constexpr uint32_t kAlways = 3, kMost = 8, kMostCauses = 256;
  // Telling whether an input is doubtful takes a parse, so a common fault is only sampled.
  const uint32_t seen = ++patience_[trace.cause ^ 1];
  if (seen > 64 && seen % 16 != 0) return;
  lab_.codec.Parse(input, sample_);
  const uint64_t key = trace.cause * 16 + static_cast<int>(trace.ending) * 2 + !Doubt(lab_.codec, sample_).empty();
  if (failures_.size() >= kMostCauses && !failures_.contains(key)) return;
  Failures& failures = failures_[key];
  if (failures.count >= kMost ||
      (failures.count >= kAlways && trace.ending != Ending::kSlow && sample_.bytes.size() >= failures.shortest))
    return;
  if (failures.count++ == 0 && trace.ending == Ending::kFault) cost_at_gain_ = cost_;
  failures.shortest = failures.count == 1 ? sample_.bytes.size() : std::min(failures.shortest, sample_.bytes.size());
  listener_.Failed(sample_.bytes, trace);
}

bool Search::finished() const {
  return adopted_.empty() && !lab_.archive.empty() && lab_.archive.unmet() == 0 && !lab_.model.can_fault_unseen;
}

bool Search::stalled() const {
  const Archive& archive = lab_.archive;
  const double least = archive.unmet_branches() > 0 || archive.empty() ? 100'000 : 20'000;
  return adopted_.empty() && cost_ - cost_at_gain_ > std::max(least, 2 * cost_at_gain_);
}

}  // namespace harnessgen
