#pragma once

#include <span>

#include "breaker/fault.h"

namespace trimtab::breaker {

/// What the values of one query have to be like.
struct Screen {
  double lowest = 0;
  double highest = 1e15;
};

/// Judges the values that one query gave for one target.
Verdict judge(std::span<const double> values, const Screen& screen);

/// Narrows a verdict to what can be a count of replicas.
Verdict judge_count(Verdict verdict);

}  // namespace trimtab::breaker
