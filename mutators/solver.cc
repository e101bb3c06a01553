#include "mutators/solver.h"

#include "mutators/substitution.h"

namespace harnessgen {
namespace {

using Verdict = LineSearch::Verdict;

bool Resizable(const Shape& shape) { return shape.extent == Extent::kCounted || shape.extent == Extent::kString; }

// Long inputs are slow, so a length goes far only if the condition is about it.
Shape CountShape(const Shape& pointer, uint32_t now, const Demand& demand) {
  Shape count = IntegerShape(2, false);
  count.low = pointer.min_count;
  const bool operand = demand.left - now + 1 <= 2 || demand.right - now + 1 <= 2;
  count.high = operand ? pointer.max_count : std::min(pointer.max_count, 2 * now + 32);
  return count;
}

// Adds to the later scalars of its shape what `value` adds to one.
void Drag(const Codec& codec, const Sample& sample, uint32_t index, Ordinal value, Bytes& bytes) {
  const Shape& shape = codec.shape(sample.fields[index]);
  const auto alike = [&](uint32_t other) { return sample.fields[other].shape == sample.fields[index].shape; };
  if (std::ranges::count_if(sample.scalars, alike) < 4) return;  // It is no sequence.
  const long double change = ToNumber(shape, value) - ToNumber(shape, codec.Value(sample, index));
  for (const uint32_t later : std::span(std::ranges::upper_bound(sample.scalars, index), sample.scalars.end())) {
    if (!alike(later)) continue;
    const Ordinal moved = FromNumber(shape, ToNumber(shape, codec.Value(sample, later)) + change);
    SetScalar(codec, sample.fields[later], Clamp(shape, moved), bytes);
  }
}

bool HasBytes(const Model& model) {
  return std::ranges::any_of(model.shapes, [&](const Shape& shape) {
    return (shape.kind == Kind::kArray || shape.kind == Kind::kPointer) && shape.max_count > 1 &&
           model.shapes[shape.element].width == 1;
  });
}

}  // namespace

// Scalars and lengths. Those that equal an operand come first, then those near the one that last worked here.
std::vector<uint32_t> Solver::Variables(const Sample& sample, const Attempt& attempt, const Aim& aim) {
  const Operands operands = lab_.model.sites[aim.site].operands;
  const long double left = OperandValue(operands, attempt.reading.demand.left),
                    right = OperandValue(operands, attempt.reading.demand.right);
  const bool guided = sample.scalars.size() > 4 || lab_.random.OneIn(2);
  // A loop tends to take one element in each round.
  const auto& [last, occurrence] = lab_.hints[aim.site];
  const bool counted = aim.occurrence >= 0 && occurrence >= 0;
  const int64_t hint = last && !lab_.random.OneIn(8) ? int64_t{last} + (counted ? aim.occurrence - occurrence : 0)
                                                     : sample.fields.size();
  std::vector<uint64_t> ranked;
  const auto add = [&](uint32_t field, long double value, bool length) {
    if (std::ranges::count(locked_, field)) return;
    const bool operand = value == left || value == right || (value >= 128 && value < 256 && value - 256 == left);
    const bool likely = operand || (length && lab_.codec.shape(sample.fields[field]).extent == Extent::kString) ||
                        (counted && field == hint);
    const uint64_t place = length ? 2 : std::min<int64_t>(std::abs(hint - field), 1 << 20);
    const uint64_t rank = guided ? (uint64_t{!likely} << 24) + 4 * place + (place ? lab_.random.Below(8) : 0)
                                 : lab_.random.Below(1 << 20);
    ranked.push_back(rank << 32 | field);
  };
  for (const uint32_t field : sample.scalars) {
    add(field, ToNumber(lab_.codec.shape(sample.fields[field]), lab_.codec.Value(sample, field)), false);
  }
  for (const uint32_t field : sample.objects) {
    if (Resizable(lab_.codec.shape(sample.fields[field]))) add(field, sample.fields[field].count, true);
  }
  std::ranges::sort(ranked);
  return {ranked.begin(), ranked.end()};
}

Task<bool> Solver::Evaluate(Attempt& attempt, Aim aim, int depth) {
  attempt.reading = route_.Read(co_await lab_.Run(attempt.input), aim);
  constexpr int kMostRepairs = 12;
  for (int repairs = 0; depth > 0 && attempt.reading.lost() && repairs < kMostRepairs; ++repairs) {
    bool repaired = false;
    for (const Obstacle& obstacle : route_.Obstacles(*lab_.trace)) {
      if (lab_.model.sites[obstacle.aim.site].operands == Operands::kPointer) continue;
      Attempt repair{attempt.input, obstacle.reading};
      repaired = co_await Solve(repair, obstacle.aim, depth - 1);
      if (!repaired) continue;
      attempt = {std::move(repair.input), route_.Read(*lab_.trace, aim)};
      break;
    }
    if (!repaired) break;
  }
  co_return attempt.reading.met();
}

Task<Verdict> Solver::Move(Attempt& attempt, const Sample& sample, uint32_t index, Aim aim, int depth) {
  const Field& field = sample.fields[index];
  const Shape& shape = lab_.codec.shape(field);
  const Shape count = shape.scalar() ? Shape{} : CountShape(shape, field.count, attempt.reading.demand);
  const Ordinal start = shape.scalar() ? lab_.codec.Value(sample, index) : field.count;
  LineSearch line(shape.scalar() ? shape : count, lab_.model.sites[aim.site].operands, start, attempt.reading,
                  lab_.random);
  Attempt trial;
  locked_.push_back(index);
  while (const std::optional<Ordinal> value = line.Ask()) {
    // Earlier repairs are kept, unless they moved the field.
    trial.input = shape.scalar() && attempt.input.size() == sample.bytes.size() ? attempt.input : sample.bytes;
    trial.reading = {};
    if (shape.scalar()) SetScalar(lab_.codec, field, *value, trial.input);
    if (shape.scalar() && shape.width > 1 && lab_.drags) Drag(lab_.codec, sample, index, *value, trial.input);
    if (shape.scalar() || Resize(lab_.codec, sample, index, *value, trial.input)) {
      if (depth > 0) {
        co_await Evaluate(trial, aim, depth);
      } else {
        trial.reading = route_.Read(co_await lab_.Run(trial.input), aim);
      }
    }
    if (line.Tell(trial.reading)) std::swap(attempt, trial);
  }
  locked_.pop_back();
  if (attempt.reading.met() || line.verdict() == Verdict::kRelevant) lab_.hints[aim.site] = {index, aim.occurrence};
  co_return line.verdict();
}

Task<bool> Solver::Substitute(Attempt& attempt, const Sample& sample, Aim aim) {
  std::vector<Bytes> inputs;
  const Operands operands = lab_.model.sites[aim.site].operands;
  if (operands == Operands::kBytes) {
    const Trace& trace = co_await lab_.Run(attempt.input);
    const Reading reading = route_.Read(trace, aim);
    if (reading.lost() || trace.log[reading.position].right >= trace.compared) co_return false;
    inputs = SubstituteText(lab_.codec, sample, trace.comparisons[trace.log[reading.position].right], lab_.random);
  } else if (operands <= Operands::kUnsigned && attempt.reading.demand.relation != Relation::kNotEqual) {
    inputs = SubstituteNumber(lab_.codec, sample, attempt.reading.demand, lab_.random);
  }
  for (Bytes& input : inputs) {
    const Reading reading = route_.Read(co_await lab_.Run(input), aim);
    if (!reading.met()) continue;
    attempt = {std::move(input), reading};
    co_return true;
  }
  co_return false;
}

// Goes round the variables until none helps. Repairs are dear, so they wait until plain moves have stalled.
Task<bool> Solver::Descend(Attempt& attempt, Aim aim, int depth, std::vector<uint32_t>& relevant) {
  Sample sample;
  lab_.codec.Parse(attempt.input, sample);
  attempt.input = sample.bytes;
  std::vector<uint32_t> variables = relevant.empty() ? Variables(sample, attempt, aim) : relevant, blocked;
  const bool text = HasBytes(lab_.model);
  bool repairing = false;
  for (int round = 0, crawling = 0; round < 32 && crawling < 3; ++round) {
    if (text && round < 2 && co_await Substitute(attempt, sample, aim)) co_return true;
    const double before = attempt.reading.distance();
    bool reshaped = false;
    if (!repairing) {
      relevant.clear();
      blocked.clear();
    }
    for (const uint32_t field : repairing ? blocked : variables) {
      if (std::ranges::count(locked_, field)) continue;
      const Verdict verdict = co_await Move(attempt, sample, field, aim, repairing ? depth : 0);
      if (attempt.reading.met()) co_return true;
      if (!repairing && verdict != Verdict::kIrrelevant) relevant.push_back(field);
      if (!repairing && verdict == Verdict::kBlocked) blocked.push_back(field);
      reshaped =
          attempt.input.size() != sample.bytes.size() || !lab_.codec.shape(sample.fields[field]).scalar() || repairing;
      if (reshaped && attempt.input != sample.bytes) {
        const size_t fields = sample.fields.size();
        lab_.codec.Parse(attempt.input, sample);
        attempt.input = sample.bytes;
        reshaped = sample.fields.size() != fields;
        if (reshaped) break;
      } else {
        reshaped = false;
        sample.bytes = attempt.input;
      }
    }
    const double after = attempt.reading.distance();
    crawling += after > before * 0.7 && after < before;
    if (reshaped) {
      relevant.clear();
      variables = Variables(sample, attempt, aim);
    } else if (!repairing) {
      variables = relevant;
    }
    const bool stalled = after >= before && !reshaped;
    if (stalled && (repairing || depth == 0 || blocked.empty())) break;
    repairing = !reshaped && !repairing && depth > 0 && !blocked.empty() && after > before * 0.7;
  }
  co_return false;
}

// Leaves a local optimum by displacing one variable and solving with the rest, as `1009 * a + 3 * b == c` needs.
Task<bool> Solver::Kick(Attempt& attempt, Aim aim, int depth, const std::vector<uint32_t>& relevant) {
  const Sample sample = lab_.codec.Parse(attempt.input);
  const uint32_t index = lab_.random.Pick(relevant);
  if (index >= sample.fields.size() || !lab_.codec.shape(sample.fields[index]).scalar()) co_return false;
  const Shape& shape = lab_.codec.shape(sample.fields[index]);
  const Ordinal old = lab_.codec.Value(sample, index);
  Attempt kicked{sample.bytes};
  const Ordinal nudged = Clamp(shape, old + lab_.random.Sign() * Ordinal{lab_.random.AnySize(4)});
  const Ordinal scaled =
      Clamp(shape, FromNumber(shape, ToNumber(shape, old) * std::exp2(8 * lab_.random.Fraction() - 4)));
  const uint64_t choice = lab_.random.Below(4);
  SetScalar(lab_.codec, sample.fields[index],
            choice < 2    ? nudged
            : choice == 2 ? scaled
                          : lab_.mutator.values().Near(shape, old),
            kicked.input);
  locked_.push_back(index);
  std::vector<uint32_t> others = relevant;
  lab_.random.Shuffle(others);
  if (!co_await Evaluate(kicked, aim, std::min(depth, 1)) && !kicked.reading.lost()) {
    if (kicked.input.size() != sample.bytes.size()) others.clear();
    co_await Descend(kicked, aim, depth - 1, others);
  }
  locked_.pop_back();
  if (!attempt.reading.Beats(kicked.reading) && (kicked.reading.met() || kicked.input.size() == sample.bytes.size()))
    attempt = std::move(kicked);
  co_return attempt.reading.met();
}

Task<bool> Solver::Solve(Attempt& attempt, Aim aim, int depth, int patience) {
  std::vector<uint32_t> relevant;
  if (co_await Descend(attempt, aim, depth, relevant)) co_return true;
  for (int kicks = relevant.size() > 1 ? 3 * depth + patience : 0; kicks > 0; --kicks) {
    if (co_await Kick(attempt, aim, depth, relevant)) co_return true;
  }
  co_return false;
}

}  // namespace harnessgen
