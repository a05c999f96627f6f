#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/result.h"

/// What the API server puts around the objects of a list or a watch, whatever their kind.
namespace trimtab::kube {

class JsonView;

struct Page {
  std::size_t size = 0;
  std::string version;
  /// Empty on the last.
  std::string next;
};

/// Fails if `take_item` does.
Result<Page> read_page(std::string_view body, const std::function<Result<void>(const JsonView&)>& take_item);

struct WatchEvent {
  enum class Type : std::uint8_t { added_or_modified, deleted, bookmark };

  Type type;
  std::string_view version;
  const JsonView& object;
};

struct EventError : Error {
  /// Set if the line was an `ERROR` event.
  std::optional<std::int64_t> code;
};

class EventParser {
 public:
  EventParser();
  ~EventParser();

  /// The event points into this parser, and lasts until the next call.
  tl::expected<WatchEvent, EventError> parse(std::string_view line);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace trimtab::kube
