#pragma once

#include <map>
#include <optional>
#include <vector>

#include "kube/object.h"
#include "rules/rule.h"

namespace trimtab::kube {

/// The streams that tell of one kind of workload.
struct Interests {
  Interest workloads;
  std::optional<Interest> groups;
  std::optional<Interest> versions;
  std::optional<Interest> hpas;
};

/// One stream for each kind, as narrow as all the rules allow. Kinds of workload share that of HPAs.
std::map<rules::Kind, Interests> interests_of(const rules::Rules& rules);

}  // namespace trimtab::kube
