#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/autoscalers/claims.h"
#include "config/settings.h"
#include "kube/autoscalers/autoscaler.h"

namespace trimtab::config {

/// The Autoscalers that there are, and which of their specs are in force. A change to one costs no more than
/// a look at the others of its namespace.
class Roster {
 public:
  /// What a call has changed.
  struct Changes {
    rules::RuleEdits edits;
    /// The objects whose standing may differ.
    std::vector<TargetId> objects;
  };

  struct Standing {
    const kube::AutoscalerObject& object;
    /// Null unless one is in force.
    const rules::Rule* rule;
    /// Why that is not the object's present spec, if it is not.
    std::optional<Refusal> refusal;
    /// Empty unless an earlier spec stands in.
    std::string_view last_good_spec;
  };

  explicit Roster(FleetLookup is_listed_by) : is_listed_by_(std::move(is_listed_by)) {}

  /// Reads every object again, under these settings, which have to have `autoscalers`.
  void configure(std::shared_ptr<const Settings> settings);
  /// With a whole list.
  Changes replace(std::vector<kube::AutoscalerObject> objects);
  /// Whether more than its status differs from the object that is known.
  bool is_edit(const kube::AutoscalerObject& object) const;
  Changes put(kube::AutoscalerObject object);
  Changes erase(const TargetId& id);
  /// Call when the fleets may list other targets than before.
  Changes follow_fleets();
  /// Of the rule in force: a source has refused one of its queries as malformed, or has refused none.
  Changes note_refusal(const TargetId& id, std::string_view reading, std::string why);
  void note_acceptance(const TargetId& id);
  void note_status(const TargetId& id, const std::string& uid, kube::AutoscalerStatus status);

  rules::Rules rules() const;
  std::vector<TargetId> objects() const;
  std::optional<Standing> standing_of(const TargetId& id) const;

 private:
  struct Spec {
    std::string text;
    rules::Rule rule;
  };

  struct Entry {
    kube::AutoscalerObject object;
    /// Null if the object's spec is refused, and then `trouble` says why.
    std::shared_ptr<const Spec> latest;
    std::optional<Refusal> trouble;
    /// What stands in for it, until it has been answered.
    std::shared_ptr<const Spec> earlier;
    std::shared_ptr<const Spec> in_force;
    /// Why neither is in force.
    std::optional<Refusal> obstacle;

    /// Empty if it has had none.
    std::string last_good_spec() const;
  };
  using Entries = std::map<TargetId, Entry>;

  tl::expected<std::shared_ptr<const Spec>, Refusal> read(const Entry& entry, const std::string& text,
                                                          bool stands_in) const;
  void read_specs(Entry& entry, const std::string& earlier) const;
  /// Gives `is_edit`.
  bool store(kube::AutoscalerObject object);
  void drop(Entries::iterator entry, Changes& changes);
  void settle(const std::string& name_space, Changes& changes);
  static void enact(Entry& entry, std::shared_ptr<const Spec> wanted, std::optional<Refusal> obstacle,
                    Changes& changes);
  Changes settle_all(Changes changes);

  FleetLookup is_listed_by_;
  std::shared_ptr<const Settings> settings_;
  FileClaims file_;
  Entries entries_;
};

}  // namespace trimtab::config
