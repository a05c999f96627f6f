#include "kube/election/lease.h"

#include <utility>

#include "core/io/log.h"
#include "core/text.h"
#include "kube/identity.h"

namespace trimtab::kube {
namespace {

std::string leases_in(const std::string& name_space) {
  return fmt::format("/apis/coordination.k8s.io/v1/namespaces/{}/leases", name_space);
}

Result<LeaseRecord> record_in(const ApiReply& reply) {
  return reply ? read_lease(*reply) : fail("{}", reply.error().message);
}

}  // namespace

Lease::Lease(net::EventLoop& loop, Client& client, LeaseSettings settings, Callback on_change)
    : loop_(loop),
      client_(client),
      settings_(std::move(settings)),
      name_space_(settings_.name_space.value_or(client.own_namespace())),
      on_change_(std::move(on_change)),
      election_(instance_name()),
      next_(loop),
      term_(loop) {
  read();
}

bool Lease::leads() const {
  return election_.leads(loop_.steady_now());
}

void Lease::look_at_clock() {
  if (told_ && told_->role == rules::Leadership::Role::leader && !leads()) {
    tell();
  }
}

void Lease::read() {
  call_ =
      client_.send({.path = leases_in(name_space_) + '/' + settings_.name}, [this](const ApiReply& reply) {
        const Result<LeaseRecord> record =
            !reply && reply.error().status == 404 ? LeaseRecord{} : record_in(reply);
        if (record) {
          election_.observe(*record, loop_.steady_now());
          claim();
        } else {
          end_attempt(record.error().message);
        }
      });
}

void Lease::claim() {
  const Moment sent = loop_.now();
  const std::optional<LeaseRecord> wanted = election_.claim(sent);
  if (!wanted) {
    end_attempt("");
    return;
  }
  if (wanted->holder != instance_name() && wanted->successor.empty()) {
    log::warn("handing the Lease over to {}, which can read a source that this instance cannot",
              printable(wanted->holder));
  }
  call_ = client_.send(writing(*wanted), [this, sent](const ApiReply& reply) {
    const Result<LeaseRecord> stored = record_in(reply);
    if (stored) {
      election_.win(*stored, sent.steady, loop_.steady_now());
    }
    if (stored && leads()) {
      term_.start(election_.term_ends() - loop_.steady_now(), [this] { tell(); });
    }
    // Another instance was quicker, and the Lease says which.
    if (!reply && reply.error().status == 409 && !std::exchange(lost_race_, true)) {
      read();
    } else {
      end_attempt(stored ? "" : stored.error().message);
    }
  });
}

ApiRequest Lease::writing(const LeaseRecord& record) const {
  const std::string body = lease_body(settings_.name, record);
  if (record.version.empty()) {
    return {.path = leases_in(name_space_), .body = body};
  }
  return {.path = leases_in(name_space_) + '/' + settings_.name, .method = "PUT", .body = body};
}

void Lease::end_attempt(const std::string& error) {
  lost_race_ = false;
  election_.note_error(error);
  next_.start(election_.wait(loop_.steady_now()), [this] { read(); });
  tell();
}

void Lease::tell() {
  const rules::Leadership leadership = election_.leadership(loop_.steady_now());
  if (std::exchange(told_, leadership) == leadership) {
    return;
  }
  const std::string lease = fmt::format("the Lease {}/{}", name_space_, settings_.name);
  if (leadership.role == rules::Leadership::Role::leader) {
    log::info("holding {} as {}, so this instance writes", lease, instance_name());
  } else if (leadership.role == rules::Leadership::Role::standby) {
    log::info("standing by, since {} holds {}", leadership.detail, lease);
  } else {
    log::warn("not writing, since this instance does not hold {}: {}", lease, leadership.detail);
  }
  on_change_(leadership);
}

void Lease::release(std::function<void()> on_done) {
  term_.cancel();
  call_.reset();
  const std::optional<LeaseRecord> freed = election_.resign();
  next_.start(freed ? std::chrono::seconds(1) : Duration::zero(), [this, on_done] {
    call_.reset();
    on_done();
  });
  if (freed) {
    call_ = client_.send(writing(*freed), [this, on_done = std::move(on_done)](const ApiReply&) {
      next_.start(Duration::zero(), on_done);
    });
  }
}

}  // namespace trimtab::kube
