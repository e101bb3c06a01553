// Makes a pair of inputs short, mostly zero and as alike as they can be. Their public parts stay equal.
#pragma once

#include <array>
#include <functional>

#include "mutators/codec.h"

namespace harnessgen::ct {

using InputPair = std::array<Bytes, 2>;

// Asks `leaks` at most `attempts` times.
InputPair Minimize(const Model& model, const InputPair& pair, size_t attempts,
                   const std::function<bool(const InputPair&)>& leaks);

}  // namespace harnessgen::ct
