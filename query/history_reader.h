#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/client.h"
#include "query/history_piece.h"
#include "query/join.h"
#include "query/reply.h"

namespace trimtab::query {

/// Reads past cycles with range queries, in pieces of bounded size. Orders that want the same piece at the
/// same time share it. Destroying it cancels all.
class HistoryReader {
 public:
  /// Its callbacks may run before `read` returns, and may give further orders.
  struct Order {
    /// The failure of one of these ends the order.
    std::vector<RequestId> required;
    std::vector<RequestId> optional;
    /// The cycles are those before this one.
    Moment present;
    Duration interval;
    /// At least 1.
    int cycles;
    int cycles_in_a_piece;
    /// Oldest first.
    std::function<void(const HistoryPiece& piece)> on_piece;
    /// With the fault that cut it short, if one did.
    std::function<void(const std::optional<Fault>& failure)> on_end;
  };

  struct Pacing {
    /// How many of its queries a source may have under way now.
    std::function<std::size_t(const std::string& source)> room;
    /// One of them has ended.
    std::function<void()> on_query_end = [] {};
  };

  /// The references have to outlive it, and the plan has to keep an order's requests until that ends.
  HistoryReader(Client& client, const Plan& plan, Pacing pacing)
      : client_(client), plan_(plan), pacing_(std::move(pacing)) {}

  /// A rule has one order at a time.
  void read(const rules::RuleId& rule, Order order);
  /// Its callbacks hear nothing more.
  void cancel(const rules::RuleId& rule);
  /// Does all that can be done without waiting. Call it when `room` may have grown.
  void run();
  bool is_idle() const { return walks_.empty(); }
  std::size_t under_way(const std::string& source) const;

 private:
  /// What one range query asks for.
  struct Key {
    RequestId request;
    /// Answers are grouped as they come, and so are of no use to a rule that came later.
    std::size_t revision;
    WallTime first;
    Duration interval;
    int count;

    auto operator<=>(const Key&) const = default;
  };

  struct Walk {
    Order order;
    /// Of the piece that it is waiting for, counted back from the present.
    int oldest = 0;
    int newest = 0;
    std::vector<Key> keys;
    std::size_t missing = 0;
  };
  using Walks = std::map<rules::RuleId, Walk>;

  /// A source and a tenant.
  using LineId = std::pair<std::string, std::string>;

  /// It lasts for as long as some walk has its key.
  struct Fetch {
    LineId line;
    std::vector<Walks::iterator> readers;
    Client::Call call;
    RequestJoiner joiner;
    /// Null until it has ended.
    std::shared_ptr<const RangeAnswers> answers;
  };

  struct Line {
    /// Some may have been cancelled since.
    std::deque<Key> waiting;
    std::size_t under_way = 0;
  };

  void ask_from(Walks::iterator walk, int oldest);
  void release(Walks::iterator walk);
  void note_end(const Fetch& fetch);
  void send_from(const LineId& id, Line& line);
  void send(const Key& key, Fetch& fetch);
  void receive(Key key, RangeReply vectors);
  void proceed(Walks::iterator walk);
  std::optional<Fault> deliver(const Walk& walk) const;

  Client& client_;
  const Plan& plan_;
  Pacing pacing_;
  Walks walks_;
  std::map<Key, Fetch> fetches_;
  std::map<LineId, Line> lines_;
  std::map<std::string, std::size_t> under_way_;
  /// Walks that have all of their piece.
  std::vector<Walks::iterator> ready_;
};

}  // namespace trimtab::query
