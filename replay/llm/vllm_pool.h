#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "replay/llm/vllm_service.h"
#include "replay/model/recorded_load.h"
#include "replay/model/scraped_series.h"

namespace trimtab::replay {

/// Gives each pool a last guard without bounds, through which any trace brings the offered load. Fails if the
/// model does not fit the rules.
Result<rules::Rules> with_offered_load(const rules::Rules& all, const VllmReaction& reaction);
/// The columns of a table for which the model stands in.
std::set<std::string> simulated_columns(const rules::Rules& all, const VllmReaction& reaction);

/// A pool whose variants are simulated vLLM replicas, which Prometheus scrapes.
class VllmPool : public PoolModel {
 public:
  /// The pool has to outlast it. `settings.start` is the count of its first variant.
  VllmPool(const rules::Pool& pool, RecordedLoad::Settings settings, const VllmReaction& reaction);

  void answer(rules::Answers& answers, Moment now) override;
  std::unique_ptr<WorkloadModel> model_of(const TargetId& variant) override;
  Requests take_requests() override { return service_.take_outcomes(); }

 private:
  struct Scraped {
    std::size_t variant;
    Instant due;
    ScrapedSeries kv;
    ScrapedSeries waiting;
    ScrapedSeries running;
    ScrapedSeries prompt;
    ScrapedSeries generated;
    ScrapedSeries finished;
  };

  void follow_counts(Instant now);
  void run_until(Instant time);
  rules::Answer pod_readings(Instant now) const;
  rules::Answer total(const rules::Query& query, VllmMeasure measure, Instant now) const;

  const rules::Pool& pool_;
  VllmReaction reaction_;
  Duration scrape_interval_;
  VllmService service_;
  std::vector<Workload> workloads_;
  std::map<int, Scraped> scraped_;
  std::optional<Instant> start_;
  std::optional<Instant> now_;
  double load_ = 0;
  /// Of this cycle, by their queries' slots.
  std::map<std::size_t, rules::Answer> answers_;
};

}  // namespace trimtab::replay
