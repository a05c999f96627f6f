#include "config/autoscalers/roster.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "config/autoscalers/spec.h"
#include "config/document/json.h"
#include "core/text.h"
#include "rules/policy/rule_queries.h"

namespace trimtab::config {
namespace {

constexpr std::size_t most_problems_told = 5;

Refusal invalid_spec(const Problems& problems) {
  std::vector<std::string> texts;
  for (const Problem& problem : problems | std::views::take(most_problems_told)) {
    texts.push_back(printable(problem.text(), 500));
  }
  return {"InvalidSpec", join(texts, "; ")};
}

bool asks_for_shadow(const std::string& spec) {
  const auto parsed = parse_json(spec, {});
  return parsed && text_at(*parsed, {"mode"}) == mode_names[static_cast<std::size_t>(Mode::shadow)];
}

/// Those that the reading of that name is made from.
std::vector<std::string> queries_of(const rules::Rule& rule, std::string_view reading) {
  std::vector<std::string> queries;
  rules::for_each_query(*rule.kind, [&](const rules::Query& query, rules::QueryPurpose purpose) {
    if (purpose.name == reading) {
      queries.insert(queries.end(),
                     {query.source, query.promql, query.timestamp ? query.timestamp->promql : ""});
    }
  });
  return queries;
}

}  // namespace

tl::expected<std::shared_ptr<const Roster::Spec>, Refusal> Roster::read(const Entry& entry,
                                                                        const std::string& text,
                                                                        bool stands_in) const {
  const kube::AutoscalerObject& object = entry.object;
  // A rule that says the same as the one in force is that one, and so is no edit for the engine.
  const auto share = [&](const rules::Rule& rule) {
    const bool is_in_force = entry.in_force && *entry.in_force->rule.kind == *rule.kind;
    return std::make_shared<const Spec>(Spec{text, is_in_force ? entry.in_force->rule : rule});
  };
  if (text.empty()) {
    return tl::unexpected(Refusal{
        "InvalidSpec", fmt::format("the spec is missing, or is longer than {} bytes", kube::longest_spec)});
  }
  return parse_json(text, Place().field("spec"))
      .map_error([](const Problem& problem) { return Problems{problem}; })
      .and_then([&](const Value& spec) {
        return read_autoscaler(
            {object.id, spec, object.annotations, stands_in, stands_in && asks_for_shadow(object.spec)},
            *settings_);
      })
      .map(share)
      .map_error(invalid_spec);
}

std::string Roster::Entry::last_good_spec() const {
  const std::shared_ptr<const Spec>& standing = earlier ? earlier : latest;
  return standing ? standing->text : "";
}

void Roster::read_specs(Entry& entry, const std::string& earlier) const {
  const auto latest = read(entry, entry.object.spec, false);
  entry.latest = latest.value_or(nullptr);
  entry.trouble = latest ? std::nullopt : std::optional(latest.error());
  entry.earlier = earlier.empty() || (latest && earlier == entry.object.spec)
                      ? nullptr
                      : read(entry, earlier, true).value_or(nullptr);
}

void Roster::configure(std::shared_ptr<const Settings> settings) {
  settings_ = std::move(settings);
  file_ = FileClaims(settings_->rules);
  for (Entry& entry : std::views::values(entries_)) {
    const std::optional<Refusal> before = entry.trouble;
    read_specs(entry, entry.last_good_spec());
    if (before && before->reason == "QueryRefused" && entry.latest && entry.earlier) {
      entry.latest = nullptr;
      entry.trouble = before;
    }
  }
  settle_all({});
}

bool Roster::is_edit(const kube::AutoscalerObject& object) const {
  const auto essence = [](const kube::AutoscalerObject& each) {
    return std::tie(each.uid, each.spec, each.annotations, each.is_being_deleted);
  };
  const auto found = entries_.find(object.id);
  return found == entries_.end() || essence(found->second.object) != essence(object);
}

bool Roster::store(kube::AutoscalerObject object) {
  const bool is_edited = is_edit(object);
  const auto [found, is_new] = entries_.try_emplace(object.id);
  Entry& entry = found->second;
  const bool is_another = is_new || entry.object.uid != object.uid;

  const std::string standing = is_another ? "" : entry.last_good_spec();
  entry.object = std::move(object);
  if (is_edited) {
    // After a restart, the status is all that is left of the spec that was standing in.
    read_specs(entry, standing.empty() ? entry.object.status.last_good_spec : standing);
  }
  return is_edited;
}

void Roster::drop(Entries::iterator entry, Changes& changes) {
  if (const auto& in_force = entry->second.in_force) {
    changes.edits.removed.push_back(in_force->rule.id);
  }
  entries_.erase(entry);
}

Roster::Changes Roster::replace(std::vector<kube::AutoscalerObject> objects) {
  Changes changes;
  std::set<TargetId> listed;
  for (kube::AutoscalerObject& object : objects) {
    const TargetId& id = *listed.insert(object.id).first;
    if (store(std::move(object))) {
      changes.objects.push_back(id);
    }
  }
  for (auto next = entries_.begin(); next != entries_.end();) {
    if (const auto entry = next++; !listed.contains(entry->first)) {
      drop(entry, changes);
    }
  }
  return settle_all(std::move(changes));
}

Roster::Changes Roster::put(kube::AutoscalerObject object) {
  Changes changes;
  if (const TargetId id = object.id; store(std::move(object))) {
    changes.objects.push_back(id);
    settle(id.name_space, changes);
  }
  return changes;
}

Roster::Changes Roster::erase(const TargetId& id) {
  Changes changes;
  if (const auto found = entries_.find(id); found != entries_.end()) {
    drop(found, changes);
    settle(id.name_space, changes);
  }
  return changes;
}

Roster::Changes Roster::follow_fleets() {
  return file_.has_fleets() ? settle_all({}) : Changes();
}

// A query that the edit has left as it was is refused for its data, and that may pass.
Roster::Changes Roster::note_refusal(const TargetId& id, std::string_view reading, std::string why) {
  Changes changes;
  if (Entry& entry = entries_.at(id);
      entry.latest && entry.earlier &&
      queries_of(entry.latest->rule, reading) != queries_of(entry.earlier->rule, reading)) {
    entry.latest = nullptr;
    entry.trouble = {"QueryRefused", std::move(why)};
    settle(id.name_space, changes);
  }
  return changes;
}

void Roster::note_acceptance(const TargetId& id) {
  if (Entry& entry = entries_.at(id); entry.latest) {
    entry.earlier = nullptr;
  }
}

void Roster::note_status(const TargetId& id, const std::string& uid, kube::AutoscalerStatus status) {
  if (const auto found = entries_.find(id); found != entries_.end() && found->second.object.uid == uid) {
    found->second.object.status = std::move(status);
  }
}

void Roster::settle(const std::string& name_space, Changes& changes) {
  std::vector<Entry*> by_age;
  for (auto entry = entries_.lower_bound({name_space, ""});
       entry != entries_.end() && entry->first.name_space == name_space; ++entry) {
    by_age.push_back(&entry->second);
  }
  std::ranges::stable_sort(by_age, {}, [](const Entry* entry) { return entry->object.created; });
  TeamClaims team;
  const std::size_t most = settings_->autoscalers->per_namespace;
  for (std::size_t count = 0; Entry * entry : by_age) {
    const std::shared_ptr<const Spec> wanted = entry->latest ? entry->latest : entry->earlier;
    std::optional<Refusal> obstacle;
    if (++count > most) {
      obstacle = {
          "TooMany",
          fmt::format("the administrator allows {} in a namespace, and older ones already fill that limit",
                      count_of(most, "Autoscaler"))};
    } else if (wanted) {
      const auto& target = *wanted->rule.as<rules::NamedTarget>();
      obstacle = file_.contest(target, entry->in_force != nullptr, is_listed_by_);
      obstacle = obstacle ? obstacle : team.take_in(target, file_);
    }
    enact(*entry, obstacle ? nullptr : wanted, obstacle, changes);
  }
}

void Roster::enact(Entry& entry, std::shared_ptr<const Spec> wanted, std::optional<Refusal> obstacle,
                   Changes& changes) {
  if (wanted && (!entry.in_force || wanted->rule.kind != entry.in_force->rule.kind)) {
    changes.edits.upserted.push_back(wanted->rule);
  } else if (!wanted && entry.in_force) {
    changes.edits.removed.push_back(entry.in_force->rule.id);
  }
  if (wanted != entry.in_force || obstacle != entry.obstacle) {
    changes.objects.push_back(entry.object.id);
  }
  entry.in_force = std::move(wanted);
  entry.obstacle = std::move(obstacle);
}

Roster::Changes Roster::settle_all(Changes changes) {
  for (auto entry = entries_.begin(); entry != entries_.end();
       entry = entries_.lower_bound({entry->first.name_space + '\0', ""})) {
    settle(entry->first.name_space, changes);
  }
  return changes;
}

rules::Rules Roster::rules() const {
  rules::Rules all;
  for (const Entry& entry : std::views::values(entries_)) {
    if (entry.in_force) {
      all.push_back(entry.in_force->rule);
    }
  }
  return all;
}

std::vector<TargetId> Roster::objects() const {
  const auto ids = std::views::keys(entries_);
  return {ids.begin(), ids.end()};
}

std::optional<Roster::Standing> Roster::standing_of(const TargetId& id) const {
  const auto found = entries_.find(id);
  if (found == entries_.end()) {
    return std::nullopt;
  }
  const Entry& entry = found->second;
  return Standing{entry.object, entry.in_force ? &entry.in_force->rule : nullptr,
                  entry.trouble ? entry.trouble : entry.obstacle,
                  !entry.latest && entry.earlier ? std::string_view(entry.earlier->text) : ""};
}

}  // namespace trimtab::config
