#include "kube/watch/store.h"

#include <algorithm>

#include "core/text.h"

namespace trimtab::kube {
namespace {

// A role's status can count replicas that are yet to be made, so having fewer updated ones is not enough:
// that begins a rollout only if their number has dropped, or if one that is ready is not among them.
void tell_scale_ups_from_rollouts(const Roles& before, Roles& roles) {
  for (Role& role : roles) {
    const auto earlier = std::ranges::find(before, role.name, &Role::name);
    if (role.count.rolling_out && earlier != before.end() && earlier->updated &&
        !earlier->count.rolling_out) {
      role.count.rolling_out = role.updated < earlier->updated || role.updated < role.count.ready;
    }
  }
}

}  // namespace

std::optional<Store::Touched> Store::put(Revision revision) {
  const TargetId& id = revision.id;
  Touched touched{id};
  if (const auto known = entries_.find(id); known != entries_.end()) {
    const Object& before = known->second.object;
    if (auto* roles = revision.object ? std::get_if<Roles>(&revision.object->body) : nullptr) {
      tell_scale_ups_from_rollouts(std::get<Roles>(before.body), *roles);
    }
    if (revision.object == before) {
      known->second.version = std::move(revision.version);
      known->second.spare_labels = std::move(revision.spare_labels);
      return std::nullopt;
    }
    for (const std::string& subject : before.subjects) {
      touched.subjects.insert(subject);
      by_subject_.erase({{id.name_space, subject}, id.name});
    }
    entries_.erase(known);
  }
  if (revision.object) {
    for (const std::string& subject : revision.object->subjects) {
      touched.subjects.insert(subject);
      by_subject_.insert({{id.name_space, subject}, id.name});
    }
    entries_.emplace(id, Entry{std::move(*revision.object), std::move(revision.version), revision.generation,
                               std::move(revision.spare_labels)});
  }
  return touched;
}

void Store::replace(std::vector<Revision> revisions) {
  std::ranges::sort(revisions, {}, &Revision::id);
  std::vector<Revision> vanished;
  for (const auto& [id, entry] : entries_) {
    if (!std::ranges::binary_search(revisions, id, {}, &Revision::id)) {
      vanished.push_back({id});
    }
  }
  for (auto* list : {&vanished, &revisions}) {
    for (Revision& revision : *list) {
      put(std::move(revision));
    }
  }
}

void Store::use_labels(const std::set<std::string, std::less<>>& keys) {
  for (auto& [id, entry] : entries_) {
    for (const std::string_view label : split(entry.spare_labels, ',')) {
      if (const std::size_t equals = label.find('=');
          equals != std::string_view::npos && keys.contains(label.substr(0, equals))) {
        entry.object.labels.emplace(label.substr(0, equals), label.substr(equals + 1));
      }
    }
  }
}

const Store::Entry* Store::find(const TargetId& id) const {
  const auto found = entries_.find(id);
  return found == entries_.end() ? nullptr : &found->second;
}

std::vector<TargetId> Store::about(const TargetId& subject) const {
  std::vector<TargetId> found;
  for (auto link = by_subject_.lower_bound({subject, ""});
       link != by_subject_.end() && link->first == subject; ++link) {
    found.push_back({subject.name_space, link->second});
  }
  return found;
}

}  // namespace trimtab::kube
