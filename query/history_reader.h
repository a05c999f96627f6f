#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "query/client.h"
#include "query/plan.h"
#include "query/reply.h"
#include "query/send_queue.h"
#include "query/source.h"
#include "rules/answer.h"

namespace trimtab::query {

/// Gives jobs the answers of the cycles before `present`, from range queries. A range is read in pieces
/// of bounded size, and jobs that want the same piece at the same time share it. Destroying it cancels all.
class HistoryReader {
 public:
  static constexpr std::size_t samples_in_a_piece = 50'000;
  /// Prometheus refuses more than 11,000.
  static constexpr std::size_t most_steps_in_a_piece = 1024;

  /// Its callbacks may run before `read` returns, and must not use the reader.
  struct Order {
    std::size_t job;
    /// At least 1.
    int cycles;
    /// How many series to expect of its largest query.
    std::size_t series;
    /// Oldest first.
    std::function<void(const rules::Answers& answers, Moment time)> on_cycle;
    /// With the fault of a required query, if that cut it short.
    std::function<void(const std::optional<Fault>& failure)> on_end;
  };

  /// The references have to outlive it.
  HistoryReader(Client& client, const Plan& plan, Moment present, Duration interval);

  void read(Order order);

  /// The most series that one step of each piece so far had, added up.
  std::size_t series_seen() const { return series_seen_; }

 private:
  /// Cycles are counted back from the present, so `oldest` is the larger.
  struct Span {
    int oldest;
    int newest;

    auto operator<=>(const Span&) const = default;
  };
  struct Piece;
  struct Walk {
    Order order;
    int steps_in_a_piece;
    Span span{};
    /// By request.
    std::map<std::size_t, std::shared_ptr<Piece>> pieces;
    std::size_t missing = 0;
  };
  using Walks = std::list<Walk>;
  struct Piece {
    std::size_t request;
    Span span;
    Client::Call call;
    /// Empty once it has ended.
    std::vector<Walks::iterator> waiting;
    std::optional<rules::Answer> failed;
    /// For each step, then each view.
    std::vector<std::vector<rules::Answer>> answers;

    bool ended() const { return failed || !answers.empty(); }
  };

  Moment time_of(int cycles_ago) const { return present_ + -(cycles_ago * interval_); }
  Steps steps_of(Span span) const;
  void ask_from(Walks::iterator walk, int oldest);
  std::shared_ptr<Piece> piece_for(std::size_t request, Span span);
  /// Does all that can be done without waiting.
  void run();
  void receive(std::size_t ticket, RangeReply vectors);
  void proceed(Walks::iterator walk);
  std::optional<Fault> play_span(const Walk& walk) const;

  Client& client_;
  const Plan& plan_;
  Moment present_;
  Duration interval_;

  Walks walks_;
  std::map<std::pair<std::size_t, Span>, std::weak_ptr<Piece>> shared_;
  /// The pieces that have not ended, by their tickets in `queues_`.
  std::map<std::size_t, std::shared_ptr<Piece>> pending_;
  std::size_t next_ticket_ = 0;
  std::size_t series_seen_ = 0;
  std::map<std::string, SendQueue> queues_;
  /// Walks that have all their pieces.
  std::vector<Walks::iterator> ready_;
};

}  // namespace trimtab::query
