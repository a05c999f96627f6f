#pragma once

#include <functional>
#include <optional>
#include <string>

#include "kube/freeze/freeze_lease.h"

namespace trimtab::kube {

/// Follows the freezes. It asks again and again, which takes no right that an election does not. While it
/// gets no answer, the last freezes stand.
class FreezeReader {
 public:
  static constexpr std::chrono::seconds period{2};

  struct Settings {
    std::string name_space;
    /// Otherwise it gives up, and says nothing, if it has never had the right.
    bool is_required = false;
    /// Where that is missing. It shows `trimtab freeze` where someone listens.
    bool makes_lease = false;

    bool operator==(const Settings&) const = default;
  };
  using Callback = std::function<void(const rules::Freezes&)>;

  /// `on_change` hears the outcome of the first attempt, and then of each change.
  FreezeReader(net::EventLoop& loop, Client& client, Settings settings, Callback on_change);

  const Settings& settings() const { return settings_; }
  bool settled() const { return told_.has_value(); }

 private:
  void read();
  void take_reply(const ApiReply& reply);
  void take_absence();
  void tell(rules::Freezes freezes);
  void complain(std::string trouble);

  Client& client_;
  Settings settings_;
  Callback on_change_;
  std::optional<rules::Freezes> told_;
  std::string trouble_;
  bool has_been_allowed_ = false;
  bool was_absent_ = false;
  net::Timer next_;
  Client::Call call_;
  Client::Call creation_;
};

}  // namespace trimtab::kube
