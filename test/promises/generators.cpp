#include "test/promises/generators.h"

namespace trimtab::promises {
namespace {

/// Evenly spread however small RapidCheck's size is, and shrinking towards `lowest`.
rc::Gen<int> between(int lowest, int highest) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
}

/// Shrinks towards the first.
template <typename Item>
rc::Gen<Item> one_of(const std::vector<Item>& items) {
  return rc::gen::map(between(0, static_cast<int>(items.size()) - 1),
                      [items](int index) { return items.at(static_cast<std::size_t>(index)); });
}

bool one_in(int times) {
  return *between(1, times) == times;
}

Setting pick_setting(Kind kind) {
  Setting setting{.kind = kind,
                  .start = *between(1, 40),
                  .min = *between(1, 3),
                  .max = *between(20, 38),
                  .window_cycles = *one_of<int>({0, 4, 20}),
                  .rate_limit = *one_of<int>({0, 0, 5}),
                  .action = *between(0, 2),
                  .dead_band = !Setting{kind}.is_watched() && one_in(2),
                  .lag = *between(0, 3),
                  .idle_cycles = *one_of<int>({2, 6})};
  if (kind == Kind::zero || (setting.is_watched() && one_in(2))) {
    setting.min = 0;
  }
  setting.has_activity = kind == Kind::zero && one_in(2);
  setting.watches_fleet = kind == Kind::written && one_in(2);
  setting.shares_name = kind == Kind::pool && one_in(3);
  if (kind == Kind::fleet) {
    setting.has_override = one_in(2);
    setting.has_second_fleet = !one_in(3);
    setting.fleets_overlap = one_in(2);
    setting.empty_is_zero = one_in(4);
  }
  return setting;
}

std::vector<Trouble> troubles_of(Kind kind) {
  using enum Trouble;
  std::vector all{none,   nan,       infinite,  negative, empty,        ambiguous,         spike,
                  outage, unapplied, unapplied, rollout,  dead_current, dead_second_signal};
  if (Setting{kind}.is_watched()) {
    all.insert(all.end(), {slow_writes, slow_writes, no_lease, no_lease, unready_pods, dead_current});
  }
  return all;
}

std::vector<Event> events_of(Kind kind) {
  using enum Event;
  std::vector all{none, manual_scaling, reload, edit_bounds, edit_window, warm_restart, cold_restart};
  if (kind == Kind::fleet) {
    all.insert(all.end(),
               {deletion, deletion, creation, move_to_first_fleet, move_to_second_fleet, edit_override});
  } else if (kind != Kind::named) {
    all.push_back(manual_zero);
  }
  if (Setting{kind}.is_watched()) {
    all.insert(all.end(), {manual_scaling, manual_zero, pause, resume, change_of_leader, change_of_leader});
  }
  if (kind == Kind::written) {
    all.insert(all.end(), {deletion, creation, edit_to_parked_workload});
  }
  return all;
}

rc::Gen<int> any_load(Kind kind) {
  const auto busy = rc::gen::oneOf(between(0, 4500), between(1800, 2300));
  if (kind == Kind::named || kind == Kind::fleet) {
    return busy;
  }
  return rc::gen::weightedOneOf<int>({{kind == Kind::zero ? 3 : 1, rc::gen::just(0)}, {3, busy}});
}

rc::Gen<Episode> any_episode(Kind kind) {
  // Trouble and an event come together in a fifth of the episodes.
  return rc::gen::apply(
      [](int mix, Trouble trouble, Event event, int cycles, int load, int count, int subject) {
        return Episode{mix <= 1 || mix == 4 ? trouble : Trouble::none,
                       mix >= 2 ? event : Event::none,
                       cycles,
                       load,
                       count,
                       subject};
      },
      between(0, 4), one_of(troubles_of(kind)), one_of(events_of(kind)),
      rc::gen::oneOf(between(1, 3), between(1, 25)), any_load(kind), between(1, 45), between(0, 5));
}

Story pick_story(Kind kind) {
  Story story{.setting = pick_setting(kind)};
  story.episodes = *rc::gen::scale(0.3, rc::gen::container<std::vector<Episode>>(any_episode(kind)));
  story.ending.steady_load = *rc::gen::oneOf(between(0, 4500), any_load(kind));
  // Under a dead band, the count that a scale-up starts from is not known exactly.
  if (!story.setting.dead_band && (story.setting.rate_limit > 0 || one_in(2))) {
    story.ending.unapplied_cycles = *between(1, 40);
    story.ending.unapplied_load = *one_of<int>({3000, 3900});
  }
  return story;
}

}  // namespace

rc::Gen<Story> any_story(Kind kind) {
  return rc::gen::exec([kind] { return pick_story(kind); });
}

}  // namespace trimtab::promises
