#include "kube/autoscalers/status_writer.h"

#include <utility>

#include "core/names.h"
#include "core/text.h"

namespace trimtab::kube {
namespace {

constexpr std::size_t most_status_writes = 4;

}  // namespace

void StatusWriter::ask_for(const TargetId& id) {
  line_up(id);
  send_soon();
}

void StatusWriter::line_up(const TargetId& id) {
  if (waiting_.insert(id).second) {
    lines_[id.name_space].push_back(id.name);
  }
}

void StatusWriter::send_soon() {
  if (!pause_.running() && !waiting_.empty()) {
    pause_.start(Duration::zero(), [this] { send_more(); });
  }
}

TargetId StatusWriter::take_next() {
  auto line = lines_.upper_bound(last_served_);
  line = line != lines_.end() ? line : lines_.begin();
  TargetId id{line->first, std::move(line->second.front())};
  last_served_ = id.name_space;
  line->second.pop_front();
  if (line->second.empty()) {
    lines_.erase(line);
  }
  waiting_.erase(id);
  return id;
}

void StatusWriter::send_more() {
  const Instant now = loop_.steady_now();
  if (now >= second_ends_) {
    second_ends_ = now + std::chrono::seconds(1);
    left_in_second_ = most_in_a_second;
  }
  for (std::size_t left = waiting_.size();
       left > 0 && left_in_second_ > 0 && under_way_.size() < most_status_writes; --left) {
    // Two writes to one object could overtake each other.
    if (const TargetId id = take_next(); under_way_.contains(id)) {
      line_up(id);
    } else if (std::optional<Update> update = callbacks_.prepare(id)) {
      --left_in_second_;
      send(id, std::move(*update));
    }
  }
  if (left_in_second_ == 0) {
    pause_.start(second_ends_ - now, [this] { send_more(); });
  }
}

void StatusWriter::send(const TargetId& id, Update update) {
  ApiRequest request{
      .path = fmt::format("{}/{}/status?fieldManager={}", autoscalers_path(percent_encode(id.name_space)),
                          percent_encode(id.name), field_manager),
      .method = "PATCH",
      .content_type = "application/merge-patch+json",
      .body = status_patch(update.uid, update.status)};
  under_way_[id] =
      client_.send(std::move(request), [this, id, sent = std::move(update)](const ApiReply& reply) {
        callbacks_.on_end(id, sent, reply);
        send_soon();
        under_way_.erase(id);
      });
}

}  // namespace trimtab::kube
