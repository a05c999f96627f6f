#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "query/reply.h"
#include "query/slice.h"
#include "query/throttle.h"

namespace trimtab::query {

/// Asks the sources. A query goes to the next of a source's URLs when the last has failed, or has had its
/// part of the timeout, and the first whole answer counts. Secrets are read again when their files change.
class Client {
  class Attempts;
  class InstantReader;
  struct Server;

 public:
  /// Dropping it cancels the query. It must not outlive its client.
  using Call = std::shared_ptr<Attempts>;

  /// `on_failover` hears of each query that another URL than its source's first has answered.
  explicit Client(
      net::EventLoop& loop, std::function<void()> on_failover = [] {})
      : loop_(loop), http_(loop), on_failover_(std::move(on_failover)) {}

  /// A query that is under way goes on with the settings that it began with, and an unchanged source stays
  /// throttled and keeps its token.
  void configure(const Sources& sources);
  const Sources& sources() const { return sources_; }

  /// `on_done` runs once, and never before this returns. The labels of its reply last only during the call.
  /// `on_slice` may get some of the series before that, and has to forget them unless the reply counts them
  /// as `in_slices`. It may not start or drop a query.
  [[nodiscard]] Call instant(const Inquiry& inquiry, Moment time, std::function<void(const Reply&)> on_done,
                             OnSlice on_slice = nullptr);
  /// Only one of a single step has slices.
  [[nodiscard]] Call range(const Inquiry& inquiry, const Steps& steps, Duration timeout,
                           const std::function<void(RangeReply)>& on_done, OnSlice on_slice = nullptr);

  /// Of the source's URLs, that which may be asked soonest. Until then each query fails without being sent.
  const Throttle& throttle(const std::string& source) const;

 private:
  void note_failover(Server& server, const std::string& cause);
  template <typename Parse, typename Callback>
  Call ask(const std::string& source, Question question, const Parse& parse, const Callback& on_done,
           net::BodyReader read_early);

  net::EventLoop& loop_;
  net::HttpClient http_;
  std::function<void()> on_failover_;
  ReplyParser parser_;
  Sources sources_;
  std::map<std::string, std::shared_ptr<Server>> servers_;
};

}  // namespace trimtab::query
