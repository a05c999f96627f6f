#include "test/promises/stage.h"

#include <algorithm>
#include <cmath>

namespace trimtab::promises {
namespace {

using Series = std::vector<test::Scenario::Series>;

/// A bystander comes last.
std::vector<Actor> actors_of(const Setting& setting) {
  const Actor bystander{.name = "calm", .load_share = 0.75, .is_bystander = true};
  if (setting.kind == Kind::fleet) {
    return {{.name = "web"},
            {.name = "api", .load_share = 0.5},
            {.name = "db", .in_second_fleet = setting.has_second_fleet},
            bystander};
  }
  if (setting.kind == Kind::pool) {
    return {{.name = "cheap", .capacity = 1},
            {.name = "dear", .capacity = 2},
            {.name = "web", .load_share = 0.5, .is_bystander = true}};
  }
  return setting.watches_fleet ? std::vector<Actor>{{.name = "web"}, bystander}
                               : std::vector<Actor>{{.name = "web"}};
}

/// The second signal wants half as much as the first.
void add_signals(const Frame& frame, const std::string& name, Series& first, Series& second) {
  double value = frame.load;
  double second_value = frame.load / 2;
  if (frame.trouble == Trouble::nan) {
    value = second_value = NAN;
  } else if (frame.trouble == Trouble::infinite) {
    value = second_value = HUGE_VAL;
  } else if (frame.trouble == Trouble::negative) {
    value = second_value = -frame.load - 1;
  } else if (frame.trouble == Trouble::spike) {
    value *= 100;
  } else if (frame.trouble == Trouble::ambiguous) {
    first.push_back({name, value});
  }
  if (frame.trouble != Trouble::empty) {
    first.push_back({name, value});
  }
  second.push_back({name, second_value});
}

void script_pair(test::Scenario& instance, const std::string& prefix, Series first, Series second,
                 Trouble trouble) {
  instance.set(prefix + "load", std::move(first)).set(prefix + "second", std::move(second));
  if (trouble == Trouble::outage) {
    instance.fail(prefix + "load");
  }
  if (trouble == Trouble::outage || trouble == Trouble::dead_second_signal) {
    instance.fail(prefix + "second");
  }
}

Replicas desired_in(const rules::Snapshot& snapshot, const std::string& target) {
  const auto decision = decision_of(snapshot, target);
  return decision && decision->counts ? decision->counts->desired : -1;
}

}  // namespace

Stage::Stage(const Setting& setting)
    : setting_(setting),
      actors_(actors_of(setting)),
      leader_(std::make_unique<test::Scenario>(setting.toml())) {}

void Stage::keep_only_leader() {
  twin_.reset();
  standby_.reset();
}

std::vector<test::Scenario*> Stage::instances() const {
  std::vector all{leader_.get()};
  for (test::Scenario* other : {standby_.get(), twin_.get()}) {
    if (other != nullptr) {
      all.push_back(other);
    }
  }
  return all;
}

void Stage::run_cycle(const Episode& episode) {
  begin_frames(episode);
  before_cycle(episode);
  for (test::Scenario* instance : instances()) {
    script_counts(*instance);
    script_signals(*instance);
    instance->cycle();
    take_report(*instance, instance->report());
  }
  if (disturbs_the_process(episode.event)) {
    note_undisturbed();
    disturb(episode);
  }
  end_frames();
  after_cycle();
}

void Stage::begin_frames(const Episode& episode) {
  const auto subjects = std::ssize(actors_) - (actors_.back().is_bystander ? 1 : 0);
  const bool of_the_signals = episode.trouble >= Trouble::nan && episode.trouble <= Trouble::spike;
  for (int index = 0; Actor & actor : actors_) {
    const bool is_subject = episode.subject == Episode::all_workloads || episode.subject % subjects == index;
    ++index;
    // A pool's variants share its signals.
    const bool has_trouble =
        is_subject || !is_of_one_workload(episode.trouble) || (of_the_signals && actor.capacity > 0);
    actor.frame = {.trouble = has_trouble ? episode.trouble : Trouble::none,
                   .event = is_subject || !is_of_one_workload(episode.event) ? episode.event : Event::none,
                   .load = episode.load * actor.load_share};
  }
}

void Stage::script_signals(test::Scenario& instance) const {
  Series first;
  Series second;
  for (const Actor& actor : actors_) {
    const bool has_pods = actor.frame.exists && (!setting_.has_activity || actor.frame.shown > 0);
    if (actor.capacity == 0 && has_pods) {
      add_signals(actor.frame, series_name(actor), first, second);
    }
  }
  const Frame& front = actors_.front().frame;
  script_pair(instance, "", std::move(first), std::move(second), front.trouble);
  if (setting_.kind == Kind::pool) {
    Series pool_first;
    Series pool_second;
    add_signals(front, "", pool_first, pool_second);
    script_pair(instance, "pool_", std::move(pool_first), std::move(pool_second), front.trouble);
  }
  if (setting_.has_activity && front.trouble == Trouble::outage) {
    instance.fail("activity");
  } else if (setting_.has_activity) {
    instance.set("activity", front.load);
  }
}

void Stage::take_report(test::Scenario& instance, const rules::Report& report) {
  if (&instance != leader_.get()) {
    return;
  }
  for (const TargetId& target : report.retired) {
    std::ranges::find(actors_, target.name, &Actor::name)->frame.retired = true;
  }
}

void Stage::note_undisturbed() {
  const auto before = leader_->snapshot();
  const auto of_twin = twin_ ? twin_->snapshot() : before;
  for (Actor& actor : actors_) {
    actor.frame.desired_before = desired_in(*before, actor.name);
    actor.frame.undisturbed = std::min(actor.frame.desired_before, desired_in(*of_twin, actor.name));
  }
}

// The cycle is run again, so that the decisions before and after are on the same readings.
void Stage::disturb(const Episode& episode) {
  const Event event = episode.event;
  setting_ = edited(setting_, episode);
  std::vector<test::Scenario*> repeating;
  if (event == Event::change_of_leader) {
    std::swap(leader_, standby_);
  } else if (is_restart(event)) {
    using Past = test::Scenario::Past;
    leader_->restart(event == Event::warm_restart ? Past::readable : Past::lost);
    repeating = {leader_.get()};
  } else {
    repeating = is_edit(event) ? instances() : std::vector{leader_.get()};
    for (test::Scenario* instance : repeating) {
      take_report(*instance, instance->configure(setting_.toml()).report);
    }
  }
  after_disturbance(event);
  for (test::Scenario* instance : repeating) {
    instance->repeat();
    take_report(*instance, instance->report());
  }
}

void Stage::end_frames() {
  const auto snapshot = leader_->snapshot();
  pool_ = pool_decision_of(snapshot);
  for (Actor& actor : actors_) {
    Frame& frame = actor.frame;
    const bool is_overridden = setting_.has_override && actor.name == "web";
    frame.setting = setting_;
    frame.time = leader_->now().steady;
    frame.is_named = !setting_.is_fleet() || is_overridden;
    frame.min = actor.name == "dear" ? 0 : setting_.min;
    frame.max = setting_.max + (is_overridden ? override_extra : 0) +
                (actor.in_second_fleet ? second_fleet_extra : 0);
    frame.decision = decision_of(*snapshot, actor.name);
  }
}

}  // namespace trimtab::promises
