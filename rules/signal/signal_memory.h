#pragma once

#include <memory>

#include "breaker/jump.h"
#include "breaker/sample_clock.h"
#include "core/memory/small_vector.h"
#include "core/window.h"
#include "rules/signal/growth.h"
#include "rules/signal/pod_trust.h"
#include "rules/signal/queue.h"

namespace trimtab::rules {

/// What is remembered about a signal whose value answers to the count.
struct FeedbackMemory {
  ReadyLog ready;
  LowWindow<Replicas> counts;
  PodTrust pods;
  GrowthWatch growth;
  QueueWatch queue;
  breaker::JumpDetector completed_jumps;
};

struct GuardMemory {
  breaker::SampleClock clock;
  /// When it last had a good value.
  Instant read_at;
};

struct SignalMemory {
  breaker::JumpDetector jumps;
  breaker::SampleClock clock;
  /// Null for a plain total.
  std::unique_ptr<FeedbackMemory> feedback;
};

/// In the order of the signals of the last cycle's policy.
using SignalMemories = SmallVector<SignalMemory, 1>;

}  // namespace trimtab::rules
