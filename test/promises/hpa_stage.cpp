#include <utility>

#include "test/promises/model_hpa.h"
#include "test/promises/stage.h"

namespace trimtab::promises {
namespace {

class HpaStage : public Stage {
 public:
  explicit HpaStage(const Setting& setting)
      : Stage(setting),
        workloads_(actors().size(), {ModelHpa(setting.start, {setting.dead_band ? 0.1 : 0.0, setting.lag})}) {
  }

 private:
  struct Workload {
    ModelHpa hpa;
    bool exists = true;
    bool is_moving = false;
  };

  void before_cycle(const Episode& episode) override {
    for (std::size_t index = 0; index < workloads_.size(); ++index) {
      Workload& workload = workloads_[index];
      Frame& frame = cast()[index].frame;
      apply_event(cast()[index], workload, episode.count);
      frame.exists = workload.exists;
      frame.shown = frame.ready = workload.hpa.scrape();
      frame.is_moving = std::exchange(workload.is_moving, workload.is_moving && !frame.is_readable());
    }
  }

  void apply_event(Actor& actor, Workload& workload, Replicas count) const {
    const Event event = actor.frame.event;
    if (event == Event::manual_scaling || event == Event::manual_zero) {
      workload.hpa.overwrite(event == Event::manual_zero ? 0 : count);
    } else if (event == Event::deletion || event == Event::creation || event == Event::recovery) {
      workload.exists = event != Event::deletion;
    } else if (event == Event::move_to_first_fleet || event == Event::move_to_second_fleet) {
      // The override of `web` reads the first fleet's `current`, so `web` stays there.
      const bool to_second =
          event == Event::move_to_second_fleet && setting().has_second_fleet && actor.name != "web";
      workload.is_moving = std::exchange(actor.in_second_fleet, to_second) != to_second || workload.is_moving;
    }
  }

  void script_counts(test::Scenario& instance) const override {
    script_count(instance, "current", [](const Actor& actor) { return !actor.in_second_fleet; });
    if (setting().has_second_fleet) {
      script_count(instance, "second_current", [&](const Actor& actor) {
        return actor.in_second_fleet || (setting().fleets_overlap && actor.name == "api");
      });
    }
  }

  void script_count(test::Scenario& instance, const std::string& query, const auto& lists) const {
    if (!actors().front().frame.is_listed()) {
      instance.fail(query);
      return;
    }
    std::vector<test::Scenario::Series> series;
    for (const Actor& actor : actors()) {
      if (actor.frame.exists && lists(actor)) {
        series.push_back({series_name(actor), static_cast<double>(actor.frame.shown)});
      }
    }
    instance.set(query, std::move(series));
  }

  void after_cycle() override {
    for (std::size_t index = 0; index < workloads_.size(); ++index) {
      Frame& frame = cast()[index].frame;
      ModelHpa& hpa = workloads_[index].hpa;
      const Replicas desired = frame.desired();
      const bool follows = desired >= 0 && frame.exists && frame.trouble != Trouble::unapplied;
      // An HPA neither reaches nor leaves zero. Whatever reads `/desired` does that beside it.
      if (follows && (desired == 0 || hpa.replicas() == 0)) {
        hpa.overwrite(desired);
      } else if (follows) {
        hpa.sync(desired, frame.trouble == Trouble::rollout);
      }
      frame.replicas = hpa.replicas();
    }
  }

  /// In the order of the actors.
  std::vector<Workload> workloads_;
};

}  // namespace

std::unique_ptr<Stage> make_hpa_stage(const Setting& setting) {
  return std::make_unique<HpaStage>(setting);
}

}  // namespace trimtab::promises
