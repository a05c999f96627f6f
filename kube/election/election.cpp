#include "kube/election/election.h"

#include <algorithm>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "core/text.h"
#include "kube/json_view.h"

namespace trimtab::kube {

namespace json = boost::json;

Result<LeaseRecord> read_lease(std::string_view body) {
  simdjson::dom::parser parser;
  const JsonView lease = JsonView::parse(parser, body);
  const JsonView spec = lease["spec"];
  LeaseRecord record{lease["metadata"]["resourceVersion"].string(),
                     spec["holderIdentity"].string(),
                     std::chrono::seconds(spec["leaseDurationSeconds"].count().value_or(0)),
                     spec["acquireTime"].string(),
                     spec["renewTime"].string(),
                     spec["leaseTransitions"].count().value_or(0)};
  if (record.version.empty()) {
    return fail("the reply is not a Lease");
  }
  return record;
}

std::string lease_body(const std::string& name, const LeaseRecord& record) {
  return json::serialize(json::object{
      {"apiVersion", "coordination.k8s.io/v1"},
      {"kind", "Lease"},
      {"metadata", json::object{{"name", name}, {"resourceVersion", record.version}}},
      {"spec",
       json::object{{"holderIdentity", record.holder},
                    {"leaseDurationSeconds", std::chrono::ceil<std::chrono::seconds>(record.length).count()},
                    {"acquireTime", record.acquired},
                    {"renewTime", record.renewed},
                    {"leaseTransitions", record.transitions}}}});
}

void Election::observe(LeaseRecord record, Instant now) {
  // The holder of a Lease that was deleted does not know yet, so its time has to run out all the same.
  if (record.version.empty() && !seen_.holder.empty() && seen_.holder != identity_) {
    seen_.version.clear();
    return;
  }
  if (record.holder != seen_.holder || record.renewed != seen_.renewed) {
    expires_ = now + record.length;
  }
  seen_ = std::move(record);
  if (seen_.holder != identity_ && !seen_.version.empty()) {
    term_ends_ = Instant::min();
  }
}

std::optional<LeaseRecord> Election::claim(Moment now) const {
  const bool is_ours = seen_.holder == identity_;
  if (!is_ours && !seen_.holder.empty() && now.steady < expires_) {
    return std::nullopt;
  }
  const std::string time = format_micro_time(now.wall);
  return LeaseRecord{seen_.version, identity_,
                     length,        is_ours ? seen_.acquired : time,
                     time,          seen_.transitions + (is_ours || seen_.version.empty() ? 0 : 1)};
}

void Election::win(LeaseRecord stored, Instant sent_at, Instant now) {
  term_ends_ = sent_at + term;
  observe(std::move(stored), now);
}

std::optional<LeaseRecord> Election::resign() {
  term_ends_ = Instant::min();
  if (seen_.holder != identity_) {
    return std::nullopt;
  }
  LeaseRecord freed = seen_;
  freed.holder.clear();
  freed.length = std::chrono::seconds(1);
  return freed;
}

rules::Leadership Election::leadership(Instant now) const {
  using Role = rules::Leadership::Role;
  if (leads(now)) {
    return {Role::leader};
  }
  if (error_.empty() && !seen_.holder.empty() && seen_.holder != identity_) {
    return {Role::standby, printable(seen_.holder)};
  }
  return {Role::unknown, error_.empty() ? "it has not been taken or renewed in time" : error_};
}

Duration Election::wait(Instant now) const {
  return expires_ > now ? std::min<Duration>(retry_period, expires_ - now) : retry_period;
}

}  // namespace trimtab::kube
