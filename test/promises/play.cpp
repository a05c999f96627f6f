#include "test/promises/play.h"

#include <algorithm>

#include "test/promises/stage.h"

namespace trimtab::promises {
namespace {

/// Of the time to settle.
constexpr int checked_cycles = 8;
constexpr int settled_cycles = 20;

/// Time for the breaker to close, and for its hold, the window and a contest over writes to end. Under an
/// HPA, each step of a rate limit also waits for the HPA's window and for `current`.
int cycles_to_settle(const Setting& setting) {
  return setting.rate_limit > 0 && !setting.is_watched() ? 100 : 55;
}

std::unique_ptr<Stage> stage_for(const Story& story) {
  auto stage = story.setting.is_watched() ? make_writing_stage(story.setting) : make_hpa_stage(story.setting);
  if (std::ranges::count(story.episodes, Event::change_of_leader, &Episode::event) > 0) {
    stage->add_standby();
  }

  return stage;
}

Episode with_only_what_happens_to_all(Episode episode) {
  episode.trouble = is_of_one_workload(episode.trouble) ? Trouble::none : episode.trouble;
  episode.event = is_of_one_workload(episode.event) ? Event::none : episode.event;
  return episode;
}

class Player {
 public:
  explicit Player(const Story& story) : stage_(stage_for(story)) {
    // Without a restart or a change of leader, the leader is its own twin.
    const auto is_new_process = [](const Episode& episode) {
      return is_restart(episode.event) || episode.event == Event::change_of_leader;
    };
    if (std::ranges::any_of(story.episodes, is_new_process)) {
      stage_->add_twin();
    }
    if (stage_->actors().back().is_bystander) {
      control_ = stage_for(story);
    }
    for (const Actor& actor : stage_->actors()) {
      recording_.workloads.push_back({actor.name, actor.capacity});
    }
  }

  void run(Episode episode, Checkpoint checkpoint = Checkpoint::none) {
    for (int cycle = 0; cycle < episode.cycles; ++cycle) {
      stage_->run_cycle(episode);
      record(checkpoint);
      if (control_) {
        run_control(episode);
      }
      episode.event = Event::none;
    }
  }

  void run_ending(const Ending& ending, int cycles_to_settle) {
    stage_->keep_only_leader();
    control_.reset();
    const auto for_all = [](Trouble trouble, int cycles, int load, Event event = Event::none) {
      return Episode{trouble, event, cycles, load, 1, Episode::all_workloads};
    };
    run(for_all(Trouble::none, checked_cycles, ending.steady_load, Event::recovery));
    run(for_all(Trouble::none, cycles_to_settle - checked_cycles, ending.steady_load), Checkpoint::waiting);
    run(for_all(Trouble::none, settled_cycles, ending.steady_load), Checkpoint::settled);
    if (ending.unapplied_cycles > 0) {
      run(for_all(Trouble::none, cycles_to_settle, 1000), Checkpoint::waiting);
      run(for_all(Trouble::unapplied, ending.unapplied_cycles - 1, ending.unapplied_load));
      run(for_all(Trouble::unapplied, 1, ending.unapplied_load), Checkpoint::still_unapplied);
      run(for_all(Trouble::unapplied, test::settle_cycles, 800));
      run(for_all(Trouble::unapplied, 1, 800), Checkpoint::load_has_dropped);
    }
    if (recording_.workloads.front().capacity > 0) {
      // Only the first variant cannot be written, which the episodes seldom bring about during a scale-up.
      run({.trouble = Trouble::unapplied, .cycles = 6, .load = 2500, .subject = 0});
    }
  }

  Recording finish() { return std::move(recording_); }

 private:
  void record(Checkpoint checkpoint) {
    for (std::size_t index = 0; index < recording_.workloads.size(); ++index) {
      recording_.workloads[index].frames.emplace_back(stage_->actors()[index].frame).checkpoint = checkpoint;
    }
    recording_.pool.push_back(stage_->pool());
  }

  void run_control(const Episode& episode) {
    const Episode calm = with_only_what_happens_to_all(episode);
    control_->run_cycle(calm);
    has_had_trouble_ = has_had_trouble_ || calm.trouble != episode.trouble || calm.event != episode.event;
    if (has_had_trouble_) {
      recording_.workloads.back().frames.back().without_trouble = control_->actors().back().frame.decision;
    }
  }

  std::unique_ptr<Stage> stage_;
  /// Where there is a bystander: the same story, without what happens to single workloads.
  std::unique_ptr<Stage> control_;
  bool has_had_trouble_ = false;
  Recording recording_;
};

}  // namespace

Recording play(const Story& story) {
  Player player(story);
  for (const Episode& episode : story.episodes) {
    player.run(episode);
  }
  player.run_ending(story.ending, cycles_to_settle(story.setting));
  return player.finish();
}

}  // namespace trimtab::promises
