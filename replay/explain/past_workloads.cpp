#include "replay/explain/past_workloads.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <variant>

#include <fmt/format.h>

#include "rules/policy/rule_queries.h"

namespace trimtab::replay {
namespace {

bool any_query(const rules::TargetPolicy& policy, const auto& test) {
  bool found = false;
  rules::for_each_query(policy, [&](const rules::Query& query, rules::QueryPurpose /*purpose*/) {
    found = found || test(query) || (query.timestamp && test(*query.timestamp));
  });
  return found;
}

bool needs_pods(const rules::TargetPolicy& policy) {
  return any_query(policy, [](const rules::Query& query) { return query.is_joined_by_pod(); });
}

/// More of it than its count.
bool needs_the_object(const rules::TargetPolicy& policy) {
  return needs_pods(policy) || policy.watch()->state_from != rules::WorkloadSelector::StateFrom::nowhere ||
         any_query(policy, [](const rules::Query& query) {
           return query.grouping.each && !query.grouping.each->labels.empty();
         });
}

std::string why_unknown(const rules::WorkloadCache& cache) {
  return cache.lost ? fmt::format("Kubernetes cannot be read ({})", cache.lost->detail)
                    : "Kubernetes now lists no such workload for the rule";
}

class WorkloadRestorer {
 public:
  WorkloadRestorer(const Narrowed& narrowed, Workloads present, const Timeline& timeline, WallTime cycle)
      : narrowed_(narrowed), timeline_(timeline), cycle_(cycle), past_{std::move(present)} {}

  Result<PastWorkloads> run() && {
    for (const rules::Rule& rule : narrowed_.rules) {
      const std::vector<rules::RulePart> parts = parts_of(rule);
      for (std::size_t index = 0; index < parts.size(); ++index) {
        if (parts[index].policy.watch() == nullptr) {
          continue;
        }
        if (const auto done = restore_part({rule.id, index}, parts[index]); !done) {
          return forward_error(done);
        }
      }
    }
    return std::move(past_);
  }

 private:
  Result<void> restore_part(const rules::PartId& id, const rules::RulePart& part) {
    rules::WorkloadCache& cache = past_.workloads.at(id);
    if (!needs_pods(part.policy)) {
      // Today's would hide the series of those that are gone.
      cache.pods.reset();
    }
    if (part.target != nullptr) {
      return restore(*part.target, part.policy, cache);
    }
    const TargetId& member = narrowed_.target;
    const bool is_of_one = std::ranges::count(narrowed_.fleets_of_one, id.rule) > 0;
    if (is_of_one) {
      std::erase_if(cache.workloads, [&](const auto& entry) { return entry.first != member; });
    }
    if (narrowed_.is_in_a_fleet && cache.find(member)) {
      return restore(member, part.policy, cache);
    }
    if (narrowed_.is_in_a_fleet && is_of_one && is_only_fleet() && timeline_.first_count(member)) {
      past_.assumptions.push_back(
          fmt::format("{} was a member of the only fleet that could have had it.", member.path()));
      return restore(member, part.policy, cache);
    }
    if (cache.lost) {
      return fail("the workloads of a fleet are not known, since {}", why_unknown(cache));
    }
    return {};
  }

  bool is_only_fleet() const {
    return std::ranges::count_if(narrowed_.rules, &rules::Rule::as<rules::Fleet>) == 1;
  }

  Result<void> restore(const TargetId& target, const rules::TargetPolicy& policy,
                       rules::WorkloadCache& cache) {
    const auto present = cache.find(target);
    auto facts = present ? Result<rules::WorkloadFacts>(*present) : stand_in(target, policy, cache);
    if (!facts) {
      return forward_error(facts);
    }
    if (present && cache.states_lost) {
      return fail("the version state of {} is not known: {}", target.path(), cache.states_lost->detail);
    }
    erase_pins_and_pauses(facts->annotations);
    if (const auto first = timeline_.first_count(target)) {
      // It has been made again since, if it is younger than its recorded counts.
      facts->created = facts->created > cycle_ ? WallTime() : facts->created;
      facts->replicas = first;
    }
    note_count(target);
    cache.lost.reset();
    const auto& restored = cache.workloads[target] =
        std::make_shared<const rules::WorkloadFacts>(std::move(*facts));
    return needs_pods(policy) ? check_pods(target, *restored, cache.pods.get()) : Result<void>();
  }

  Result<rules::WorkloadFacts> stand_in(const TargetId& target, const rules::TargetPolicy& policy,
                                        const rules::WorkloadCache& cache) {
    if (!timeline_.first_count(target)) {
      return fail("the count of {} is not known: Trimtab's own gauges were not recorded then, and {}",
                  target.path(), why_unknown(cache));
    }
    if (needs_the_object(policy)) {
      return fail("the readings of {} go by its workload's pods, labels or state, and {}", target.path(),
                  why_unknown(cache));
    }
    past_.assumptions.push_back(
        fmt::format("The workload of {} had no annotations. {}.", target.path(), why_unknown(cache)));
    return rules::WorkloadFacts{.name_space = target.name_space,
                                .object = policy.workload.value_or(
                                    rules::Workload{.kind = policy.watch()->kind, .name = target.name})};
  }

  void note_count(const TargetId& target) {
    if (!timeline_.at(target, cycle_).count) {
      past_.assumptions.push_back(fmt::format(
          "The count of {} was {}, since trimtab_current_replicas was not recorded then.", target.path(),
          timeline_.first_count(target) ? "the last that was recorded" : "what it is now"));
    }
  }

  /// Only Kubernetes knows whose a pod is, and only while that exists.
  Result<void> check_pods(const TargetId& target, const rules::WorkloadFacts& facts,
                          const rules::PodDirectory* pods) {
    if (pods == nullptr || pods->lost) {
      return fail("the readings of {} go by its pods, which are not known{}", target.path(),
                  pods != nullptr ? ": " + pods->lost->detail : "");
    }
    // Kubernetes rounds a pod's times down to the second.
    const WallTime ready_by = cycle_ - std::chrono::seconds(1);
    const auto left =
        std::ranges::count_if(pods->of({facts.name_space, facts.object.kind, facts.object.name}),
                              [&](const rules::ReadyPod& pod) { return pod.since <= ready_by; });
    // The count after the cycle may have pods that it has only just asked for.
    const Replicas count = timeline_.at(target, cycle_ - narrowed_.rules.front().policy()->interval)
                               .count.value_or(facts.replicas.value_or(0));
    if (left < count) {
      return fail(
          "the readings of {} go by its pods, and of the {} that it had, only {} have been ready ever since",
          target.path(), count, left);
    }
    past_.assumptions.push_back(fmt::format("The pods of {} were those that are ready now.", target.path()));
    return {};
  }

  const Narrowed& narrowed_;
  const Timeline& timeline_;
  WallTime cycle_;
  PastWorkloads past_;
};

}  // namespace

Result<PastWorkloads> past_workloads(const Narrowed& narrowed, Workloads present, const Timeline& timeline,
                                     WallTime cycle) {
  return WorkloadRestorer(narrowed, std::move(present), timeline, cycle).run();
}

}  // namespace trimtab::replay
