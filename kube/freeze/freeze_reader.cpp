#include "kube/freeze/freeze_reader.h"

#include <utility>

#include "core/io/log.h"
#include "core/text.h"

namespace trimtab::kube {

FreezeReader::FreezeReader(net::EventLoop& loop, Client& client, Settings settings, Callback on_change)
    : client_(client), settings_(std::move(settings)), on_change_(std::move(on_change)), next_(loop) {
  read();
}

void FreezeReader::read() {
  call_ =
      client_.send(get_freeze_lease(settings_.name_space), std::bind_front(&FreezeReader::take_reply, this));
}

void FreezeReader::take_reply(const ApiReply& reply) {
  const int status = reply ? 200 : reply.error().status;
  const std::vector<FreezeLease> leases = read_freeze_leases(reply.value_or(""));
  has_been_allowed_ = has_been_allowed_ || status == 200 || status == 404;
  const bool is_expected = settings_.is_required || has_been_allowed_;
  if (status != 403 || is_expected) {
    next_.start(period, [this] { read(); });
  }
  if (!leases.empty()) {
    was_absent_ = false;
    const std::vector<std::string>& unreadable = leases.front().unreadable;
    complain(unreadable.empty() ? ""
                                : fmt::format("the annotation {} is not a time, so it freezes nothing",
                                              quote(unreadable.front())));
    tell(leases.front().freezes);
  } else if (status == 404) {
    take_absence();
  } else {
    complain(is_expected && !reply ? reply.error().message : "");
    tell(told_.value_or(rules::Freezes()));
  }
}

void FreezeReader::take_absence() {
  if (!std::exchange(was_absent_, true) && settings_.makes_lease) {
    creation_ = client_.send(create_freeze_lease(settings_.name_space), [](const ApiReply& reply) {
      if (!reply && reply.error().status != 409) {
        log::debug("cannot create the Lease {}: {}", freeze_lease_name, reply.error().message);
      }
    });
  }
  complain("");
  tell({});
}

void FreezeReader::tell(rules::Freezes freezes) {
  if (told_ != freezes) {
    on_change_(told_.emplace(std::move(freezes)));
  }
}

void FreezeReader::complain(std::string trouble) {
  if (trouble != trouble_ && !trouble.empty()) {
    log::warn("reading the Lease {}/{}: {}", settings_.name_space, freeze_lease_name, trouble);
  }
  trouble_ = std::move(trouble);
}

}  // namespace trimtab::kube
