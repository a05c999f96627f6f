#include "query/client.h"

#include <algorithm>
#include <utility>

#include "core/io/log.h"
#include "core/text.h"
#include "net/credentials/authorized_client.h"

namespace trimtab::query {
namespace {

constexpr std::chrono::minutes failover_log_period(5);

/// A query names its time, so by a wrong clock it would take an old load, or none, for the present one.
std::optional<Fault> clock_fault(const net::ClientResponse& response, Moment sent, Instant now, Duration most,
                                 const std::string& source) {
  const WallTime date = response.date.value_or(sent.wall);
  const bool ahead = sent.wall - date > most;
  if (!ahead && date - sent.wall_time_of(now) <= most) {
    return std::nullopt;
  }
  return Fault{FaultKind::query_error,
               fmt::format("this machine's clock is more than {} {} the `Date` of Prometheus's reply; if a "
                           "proxy sets that wrongly, raise `{}.max_clock_skew` or set it to false",
                           format_duration(most), ahead ? "ahead of" : "behind", key_of_source(source))};
}

/// Passes on the slices of the first URL's reply.
class CountedSlices {
 public:
  explicit CountedSlices(OnSlice on_slice) : on_slice_(std::move(on_slice)) {}

  /// A range gives its steps.
  bool take(std::string& body, const auto&... steps) {
    return on_slice_ && take_slice(body, steps..., [this](const InstantVector& slice) {
             series_ += slice.size();
             on_slice_(slice);
           });
  }
  std::size_t series_in(const net::TransferResult& result) const {
    return result && result->was_read_early ? series_ : 0;
  }

 private:
  OnSlice on_slice_;
  std::size_t series_ = 0;
};

}  // namespace

/// A source, with what its queries share.
struct Client::Server {
  std::string name;
  Prometheus settings;
  std::shared_ptr<net::AuthorizedClient> http;
  /// For each URL.
  std::vector<Throttle> throttles = std::vector<Throttle>(settings.urls.size());
  /// A source that tells tenants apart may ask one of them alone for fewer queries.
  std::map<std::pair<std::string, std::size_t>, Throttle> tenants_throttles;
  /// The next failover is logged from then.
  Instant quiet_until = Instant::min();
};

class Client::Attempts {
 public:
  struct Handlers {
    /// Gives the fault of a reply. Or else it stops the attempts and passes the reply on, which may destroy
    /// them.
    std::function<std::optional<Fault>(const net::TransferResult&, Attempts&)> take;
    std::function<void(Fault)> give_up;
    /// For the reply of the first URL.
    net::BodyReader read_early;
  };

  Attempts(Client& client, std::shared_ptr<Server> server, Question question, Handlers handlers)
      : loop_(client.loop_),
        server_(std::move(server)),
        source_(server_->settings),
        question_(std::move(question)),
        handlers_(std::move(handlers)),
        next_(client.loop_) {}

  void begin() { try_next(); }

  /// Why the answer that has just come is not the first URL's, if it is not.
  std::optional<std::string> cause_of_failover() const {
    if (answering_ == 0) {
      return std::nullopt;
    }
    return faults_.contains(0) ? faults_.at(0).detail : "it was too slow";
  }

  void stop() {
    next_.cancel();
    transfers_.clear();
  }

 private:
  Throttle& throttle_of(std::size_t index) const {
    return question_.tenant.empty() ? server_->throttles[index]
                                    : server_->tenants_throttles[{question_.tenant, index}];
  }

  net::ClientRequest request_to(std::size_t index) const {
    const Duration spent = index == 0 ? Duration::zero() : loop_.steady_now() - began_;
    net::ClientRequest request{.url = source_.urls[index] + question_.path,
                               .headers = {"Accept: application/json", net::form_content_type},
                               .body = question_.form,
                               .timeout = std::max(question_.timeout - spent, Duration(1)),
                               .size_limit = question_.size_limit,
                               .compression = source_.compression,
                               .is_repeatable = true,
                               .read_early = index == 0 ? handlers_.read_early : nullptr};
    if (!question_.tenant.empty() && !source_.tenant_header.empty()) {
      request.headers.push_back(fmt::format("{}: {}", source_.tenant_header, question_.tenant));
    }
    return request;
  }

  void try_next() {
    const std::size_t index = transfers_.size();
    if (const Throttle& throttle = throttle_of(index); loop_.steady_now() < throttle.ends()) {
      transfers_.emplace_back();
      next_.start(Duration::zero(),
                  [this, index, why = throttle.why()] { take_fault(index, {FaultKind::unreachable, why}); });
      return;
    }
    transfers_.push_back(server_->http->send(
        request_to(index), [this, index](const net::TransferResult& result) { take(index, result); }));
    if (transfers_.size() < source_.urls.size()) {
      next_.start(source_.timeout / std::ssize(source_.urls), [this] { try_next(); });
    } else {
      next_.cancel();
    }
  }

  void take(std::size_t index, const net::TransferResult& result) {
    answering_ = index;
    if (result) {
      throttle_of(index).note(*result, std::max(source_.timeout / 20, Duration(1)), loop_.steady_now());
    }
    const auto take_reply = handlers_.take;
    if (std::optional<Fault> fault = take_reply(result, *this)) {
      take_fault(index, std::move(*fault));
    }
  }

  void take_fault(std::size_t index, Fault fault) {
    faults_.emplace(index, std::move(fault));
    if (faults_.size() == source_.urls.size()) {
      give_up(summary());
    } else if (index + 1 == transfers_.size() && transfers_.size() < source_.urls.size()) {
      try_next();
    }
  }

  /// Of the first URL's kind.
  Fault summary() const {
    Fault all = faults_.at(0);
    for (const auto& [index, fault] : faults_) {
      all.detail +=
          fault.detail == faults_.at(0).detail ? "" : fmt::format("; URL {}: {}", index + 1, fault.detail);
    }
    return all;
  }

  void give_up(Fault fault) { std::exchange(handlers_.give_up, nullptr)(std::move(fault)); }

  net::EventLoop& loop_;
  std::shared_ptr<Server> server_;
  const Prometheus& source_;
  Question question_;
  Handlers handlers_;
  Instant began_ = loop_.steady_now();
  std::size_t answering_ = 0;
  net::Timer next_;
  std::vector<net::HttpClient::Transfer> transfers_;
  std::map<std::size_t, Fault> faults_;
};

void Client::configure(const Sources& sources) {
  sources_ = sources;
  const auto old = std::exchange(servers_, {});
  for (const auto& [name, source] : sources_) {
    const Server* before = old.contains(name) ? old.at(name).get() : nullptr;
    // A token outlasts a reload, which may come while its service is down.
    const auto http =
        before != nullptr && before->settings.access == source.access
            ? before->http
            : std::make_shared<net::AuthorizedClient>(loop_, http_, source.access, key_of_source(name));
    const auto& server = servers_[name] = std::make_shared<Server>(Server{name, source, http});
    if (before != nullptr && before->settings == source) {
      server->throttles = before->throttles;
    }
  }
}

const Throttle& Client::throttle(const std::string& source) const {
  return *std::ranges::min_element(servers_.at(source)->throttles, {}, &Throttle::ends);
}

void Client::note_failover(Server& server, const std::string& cause) {
  on_failover_();
  if (loop_.steady_now() >= server.quiet_until) {
    server.quiet_until = loop_.steady_now() + failover_log_period;
    log::warn("{}: a later URL has answered in place of the first ({})", key_of_source(server.name), cause);
  }
}

template <typename Parse, typename Callback>
Client::Call Client::ask(const std::string& source, Question question, const Parse& parse,
                         const Callback& on_done, net::BodyReader read_early) {
  const std::shared_ptr<Server>& server = servers_.at(source);
  const auto take = [this, server = server.get(), parse, on_done](
                        const net::TransferResult& result, Attempts& attempts) -> std::optional<Fault> {
    auto reply = parse(result);
    if (!reply) {
      return reply.error();
    }
    if (const auto cause = attempts.cause_of_failover()) {
      note_failover(*server, *cause);
    }
    attempts.stop();
    on_done(std::move(reply));
    return std::nullopt;
  };
  const auto give_up = [on_done](Fault fault) { on_done(tl::unexpected(std::move(fault))); };
  auto call = std::make_shared<Attempts>(*this, server, std::move(question),
                                         Attempts::Handlers{take, give_up, std::move(read_early)});
  call->begin();
  return call;
}

/// Reads the replies of a source's URLs to one instant query.
class Client::InstantReader {
 public:
  InstantReader(Client& client, const Server& server, Moment time, std::function<void(const Reply&)> on_done,
                OnSlice on_slice)
      : client_(client),
        server_(server),
        sent_(time + (client.loop_.steady_now() - time.steady)),
        on_done_(std::move(on_done)),
        slices_(std::move(on_slice)) {}

  CountedSlices& slices() { return slices_; }

  Reply parse(const net::TransferResult& result) {
    const std::size_t in_slices = slices_.series_in(result);
    Reply reply = client_.parser_.parse(result, server_.settings.ignored_warnings, in_slices);
    if (!reply && reply.error().kind != FaultKind::partial) {
      return reply;
    }
    const std::optional<Duration>& skew = server_.settings.max_clock_skew;
    if (auto fault = skew ? clock_fault(*result, sent_, client_.loop_.steady_now(), *skew, server_.name)
                          : std::nullopt) {
      return tl::unexpected(std::move(*fault));
    }
    if (!reply) {
      partial_ = {result->body, in_slices};
    }
    return reply;
  }

  void pass_on(const Reply& reply) {
    if (reply || !partial_) {
      on_done_(reply);
    } else if (Reply part = client_.parser_.parse_partial(partial_->body, partial_->in_slices)) {
      part->partial = reply.error();
      on_done_(part);
    } else {
      on_done_(tl::unexpected(reply.error()));
    }
  }

 private:
  struct Partial {
    std::string body;
    std::size_t in_slices;
  };

  Client& client_;
  const Server& server_;
  Moment sent_;
  std::function<void(const Reply&)> on_done_;
  CountedSlices slices_;
  /// Another URL may yet give a whole answer, and the parser keeps only the last.
  std::optional<Partial> partial_;
};

Client::Call Client::instant(const Inquiry& inquiry, Moment time, std::function<void(const Reply&)> on_done,
                             OnSlice on_slice) {
  const Server& server = *servers_.at(inquiry.source);
  const auto reader =
      std::make_shared<InstantReader>(*this, server, time, std::move(on_done), std::move(on_slice));
  return ask(
      inquiry.source, instant_question(server.settings, inquiry, time.wall),
      [reader](const net::TransferResult& result) { return reader->parse(result); },
      [reader](const Reply& reply) { reader->pass_on(reply); },
      [own = reader.get()](std::string& body) { return own->slices().take(body); });
}

Client::Call Client::range(const Inquiry& inquiry, const Steps& steps, Duration timeout,
                           const std::function<void(RangeReply)>& on_done, OnSlice on_slice) {
  const auto slices = std::make_shared<CountedSlices>(steps.count == 1 ? std::move(on_slice) : nullptr);
  const auto parse = [this, steps, slices, ignored = sources_.at(inquiry.source).ignored_warnings](
                         const net::TransferResult& result) {
    return parser_.parse_range(result, steps, ignored, slices->series_in(result));
  };
  return ask(inquiry.source, range_question(sources_.at(inquiry.source), inquiry, steps, timeout), parse,
             on_done, [slices, steps](std::string& body) { return slices->take(body, steps); });
}

}  // namespace trimtab::query
