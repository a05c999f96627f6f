#include "query/slice.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>

#include <simdjson.h>

#include "core/number.h"

namespace trimtab::query {
namespace {

struct VectorLayout {
  static constexpr std::string_view head = R"({"status":"success","data":{"resultType":"vector","result":[)";
  static constexpr std::string_view before_sample = R"(},"value":[)";
  static constexpr std::string_view after_sample = "]},";

  static bool has_time(double /*time*/) { return true; }
};

struct MatrixLayout {
  static constexpr std::string_view head = R"({"status":"success","data":{"resultType":"matrix","result":[)";
  static constexpr std::string_view before_sample = R"(},"values":[[)";
  static constexpr std::string_view after_sample = "]]},";

  bool has_time(double time) const { return steps.step_at(time) == 0; }

  Steps steps;
};

/// As a guess, for how much room a slice needs.
constexpr std::size_t bytes_of_a_label = 16;
constexpr std::size_t labels_of_a_series = 4;

/// Reads `{"metric":{"name":"value"},"value":[time,"number"]},` off the front of a text without escapes.
template <typename Layout>
class SeriesScanner {
 public:
  SeriesScanner(std::string_view text, Layout layout) : rest_(text), layout_(layout) {}

  std::size_t left() const { return rest_.size(); }

  /// A series counts only if the next begins behind it, so that the array never ends with a comma.
  bool read_series(InstantVector& vector) {
    if (!skip(R"({"metric":{")") || !read_labels(vector) || !skip(Layout::before_sample) || !skip_time()) {
      return false;
    }
    const std::optional<double> value = parse_sample_value(up_to_quote());
    if (!value || !skip(Layout::after_sample) || !rest_.starts_with('{')) {
      return false;
    }
    vector.end_series(*value);
    return true;
  }

 private:
  [[gnu::always_inline]] bool skip(std::string_view literal) {
    const bool is_there =
        rest_.size() >= literal.size() && std::memcmp(rest_.begin(), literal.begin(), literal.size()) == 0;
    rest_.remove_prefix(is_there ? literal.size() : 0);
    return is_there;
  }

  /// Without a quote it takes all, so that whatever is expected next fails.
  [[gnu::always_inline]] std::string_view up_to_quote() {
    const std::string_view text = rest_.substr(0, rest_.find('"'));
    rest_.remove_prefix(std::min(text.size() + 1, rest_.size()));
    return text;
  }

  bool read_labels(InstantVector& vector) {
    do {
      const std::string_view name = up_to_quote();
      if (!skip(R"(:")")) {
        return false;
      }
      vector.add_label(name, up_to_quote());
    } while (skip(R"(,")"));
    return true;
  }

  /// All the series of a reply have the same.
  bool skip_time() {
    std::string_view text = up_to_quote();
    if (std::exchange(last_time_, text) == text) {
      return true;
    }
    const std::optional<double> time = take_number<double>(text);
    return time && text == "," && layout_.has_time(*time);
  }

  std::string_view rest_;
  Layout layout_;
  std::optional<std::string_view> last_time_;
};

template <typename Layout>
bool take_slice_of(std::string& body, Layout layout, const OnSlice& on_slice) {
  if (!body.starts_with(Layout::head)) {
    return false;
  }
  const std::string_view text = std::string_view(body).substr(0, body.find('\\')).substr(Layout::head.size());
  InstantVector slice;
  slice.reserve(text.size() / (bytes_of_a_label * labels_of_a_series), labels_of_a_series);
  std::size_t taken = 0;
  for (SeriesScanner scanner(text, layout); scanner.read_series(slice);) {
    taken = text.size() - scanner.left();
  }
  if (taken == 0 || !simdjson::validate_utf8(text.substr(0, taken))) {
    return false;
  }
  on_slice(slice);
  body.erase(Layout::head.size(), taken);
  return true;
}

}  // namespace

bool take_slice(std::string& body, const OnSlice& on_slice) {
  return take_slice_of(body, VectorLayout(), on_slice);
}

bool take_slice(std::string& body, const Steps& one_step, const OnSlice& on_slice) {
  return take_slice_of(body, MatrixLayout{one_step}, on_slice);
}

}  // namespace trimtab::query
