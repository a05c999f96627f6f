#include "config/document/section.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace trimtab::config {
namespace {

bool is_false(const Value& value) {
  return value.is<bool>() && !*value.as<bool>();
}

std::optional<double> as_number(const Value& value) {
  if (const auto* whole = value.as<std::int64_t>()) {
    return static_cast<double>(*whole);
  }
  return value.is<double>() ? std::optional(*value.as<double>()) : std::nullopt;
}

/// Empty unless it is a string.
std::string_view text_in(const Value& value) {
  return value.is<std::string>() ? std::string_view(*value.as<std::string>()) : "";
}

/// Of one or more.
template <typename Element>
bool is_array_of(const Value& value) {
  const auto* array = value.as<Array>();
  return array != nullptr && !array->empty() && std::ranges::all_of(*array, &Value::is<Element>);
}

std::string list(std::span<const std::string_view> names) {
  std::vector<std::string> quoted;
  std::ranges::transform(names, std::back_inserter(quoted), quote);
  return join(quoted, ", ");
}

}  // namespace

Section::Section(std::span<const Table> documents, Place place, Problems& problems)
    : place_(std::move(place)), problems_(&problems) {
  for (const Table& document : documents) {
    layers_.push_back({&document});
  }
}

Section Section::over(const Section& defaults) const {
  Section result = *this;
  for (const Layer& layer : defaults.layers_) {
    result.layers_.push_back({layer.table, true});
  }
  return result;
}

Section Section::without_defaults(std::initializer_list<std::string_view> keys) const {
  Section result = *this;
  result.not_inherited_ = keys;
  return result;
}

Section Section::partial() const {
  Section result = *this;
  result.partial_ = true;
  return result;
}

/// The values that count for `key`, strongest first: several only if they merge.
SmallVector<Section::Found, 2> Section::find_all(std::string_view key) {
  if (!finished_ && (known_.empty() || known_.back() != key)) {
    known_.push_back(key);
  }
  SmallVector<Found, 2> found;
  for (const Layer& layer : layers_) {
    const Value* value = layer.table->find(key);
    if (value == nullptr || (layer.inherited && std::ranges::count(not_inherited_, key) > 0)) {
      continue;
    }
    const bool same_rank = !found.empty() && found.back().inherited == layer.inherited;
    if (found.empty() || (value->is<Table>() && found.back().value->is<Table>()) ||
        (same_rank && found.back().value->is<Array>() && is_array_of<Table>(*value))) {
      found.push_back({value, layer.inherited});
    } else if (same_rank) {
      problems_->insert({value->place, fmt::format("`{}` is already set at {}", key,
                                                   found.back().value->place.reference())});
    }
  }
  if (!found.empty() && is_false(*found.front().value)) {
    found.clear();
  }
  return found;
}

const Value* Section::find(std::string_view key) {
  const auto found = find_all(key);
  return found.empty() ? nullptr : found.front().value;
}

bool Section::has(std::string_view key) {
  return find(key) != nullptr;
}

bool Section::has_own(std::string_view key) {
  const auto found = find_all(key);
  return !found.empty() && !found.front().inherited;
}

bool Section::is_table(std::string_view key) {
  const Value* value = find(key);
  return value != nullptr && value->is<Table>();
}

bool Section::is_array(std::string_view key) {
  const Value* value = find(key);
  return value != nullptr && value->is<Array>();
}

bool Section::is_unset(std::string_view key) const {
  const auto layer =
      std::ranges::find_if(layers_, [&](const Layer& each) { return each.table->find(key) != nullptr; });
  return layer != layers_.end() && is_false(*layer->table->find(key));
}

std::vector<std::string_view> Section::keys() const {
  std::vector<std::string_view> all;
  for (const Layer& layer : layers_) {
    for (const Member& member : layer.table->members()) {
      all.emplace_back(member.key);
    }
  }
  return all;
}

std::vector<Table> Section::copy_tables() const {
  std::vector<Table> all;
  std::ranges::transform(layers_, std::back_inserter(all), [](const Layer& layer) { return *layer.table; });
  return all;
}

void Section::log(std::string_view key, const KeyType& type, std::span<const std::string_view> names) const {
  if (log_ == nullptr) {
    return;
  }
  if (const auto [entry, is_new] = log_->try_emplace(path_ + std::string(key), type); is_new) {
    entry->second.names = {names.begin(), names.end()};
  }
}

void Section::pass_log_on(std::string_view key, Section& inner) const {
  if (log_ != nullptr) {
    inner.log_ = log_;
    inner.path_ = fmt::format("{}{}.", path_, key);
  }
}

bool Section::flag(std::string_view key) {
  log(key, {KeyType::Kind::flag});
  const Value* value = find(key);
  if (value != nullptr && !value->is<bool>()) {
    reject(*value, key, "true or false");
  }
  return value != nullptr && value->is<bool>();
}

std::optional<std::string> Section::text(std::string_view key) {
  log(key, {KeyType::Kind::text});
  const Value* value = find(key);
  if (value == nullptr) {
    return std::nullopt;
  }
  if (!value->is<std::string>()) {
    return reject(*value, key, "a string in quotes");
  }
  if (trim(text_in(*value)).empty()) {
    report(key, fmt::format("`{}` must not be empty", key));
    return std::nullopt;
  }
  return *value->as<std::string>();
}

std::vector<std::string> Section::texts(std::string_view key) {
  const Value* value = find(key);
  if (value == nullptr || value->is<std::string>()) {
    const auto one = text(key);
    return one ? std::vector{*one} : std::vector<std::string>();
  }
  std::vector<std::string> all;
  if (is_array_of<std::string>(*value)) {
    for (const Value& element : *value->as<Array>()) {
      all.emplace_back(text_in(element));
    }
  } else {
    reject(*value, key, "a string in quotes, or an array of one or more strings");
  }
  return all;
}

std::vector<std::string> Section::words(std::string_view key) {
  const Value* value = find(key);
  if (value != nullptr && (value->is<bool>() || value->is<std::int64_t>())) {
    return {describe(*value)};
  }
  return is_unset(key) ? std::vector<std::string>{"false"} : texts(key);
}

std::optional<std::filesystem::path> Section::path(std::string_view key) {
  const auto written = text(key);
  if (!written) {
    return std::nullopt;
  }
  return find(key)->place.folder() / *written;
}

std::vector<std::filesystem::path> Section::paths(std::string_view key) {
  std::vector<std::filesystem::path> all;
  for (const std::string& written : texts(key)) {
    all.push_back(place_of(key).folder() / written);
  }
  return all;
}

std::optional<int> Section::integer(std::string_view key, int lowest, int highest) {
  log(key, {KeyType::Kind::integer, lowest, highest});
  const Value* value = find(key);
  if (value == nullptr) {
    return std::nullopt;
  }
  const auto* whole = value->as<std::int64_t>();
  if (whole == nullptr || *whole < lowest || *whole > highest) {
    return reject(*value, key, fmt::format("a whole number from {} to {}", lowest, highest));
  }
  return static_cast<int>(*whole);
}

std::optional<double> Section::number(std::string_view key) {
  log(key, {KeyType::Kind::number});
  const Value* value = find(key);
  if (value == nullptr) {
    return std::nullopt;
  }
  const auto result = as_number(*value);
  if (!result || !std::isfinite(*result)) {
    return reject(*value, key, "a finite number");
  }
  return result;
}

std::optional<double> Section::number_above(std::string_view key, double limit) {
  log(key, {.kind = KeyType::Kind::number, .lowest = limit, .excludes_lowest = true});
  const auto value = number(key);
  if (value && *value <= limit) {
    report(key, fmt::format("`{}` must be above {}", key, format_number(limit)));
    return std::nullopt;
  }
  return value;
}

std::optional<std::pair<double, double>> Section::range(std::string_view key) {
  log(key, {KeyType::Kind::range});
  const Value* value = find(key);
  if (value == nullptr) {
    return std::nullopt;
  }
  if (const auto* ends = value->as<Array>(); ends != nullptr && ends->size() == 2) {
    const auto lowest = as_number(ends->front());
    const auto highest = as_number(ends->back());
    if (lowest && highest && *lowest <= *highest) {
      return std::pair(*lowest, *highest);
    }
  }
  report(key, fmt::format("`{}` must be two numbers, the lower first, such as [0, 1000]", key));
  return std::nullopt;
}

std::optional<Duration> Section::duration(std::string_view key, Duration shortest, Duration longest) {
  log(key, {KeyType::Kind::duration});
  const Value* value = find(key);
  if (value != nullptr && !value->is<std::string>()) {
    return reject(*value, key, R"(a duration in quotes, such as "15s")");
  }
  const auto length = parsed(key, parse_duration);
  if (length && (*length < shortest || *length > longest)) {
    const bool too_short = *length < shortest;
    report(key, fmt::format("`{}` must be at {} {}", key, too_short ? "least" : "most",
                            format_duration(too_short ? shortest : longest)));
    return std::nullopt;
  }
  return length;
}

std::optional<std::size_t> Section::choice_index(std::string_view key,
                                                 std::span<const std::string_view> names) {
  log(key, {KeyType::Kind::choice}, names);
  const Value* value = find(key);
  if (value == nullptr) {
    return std::nullopt;
  }
  const auto found = std::ranges::find(names, text_in(*value));
  if (found != names.end()) {
    return static_cast<std::size_t>(found - names.begin());
  }
  return reject(*value, key, "one of " + list(names));
}

std::optional<std::vector<std::size_t>> Section::choices(std::string_view key,
                                                         std::span<const std::string_view> names) {
  log(key, {KeyType::Kind::choices}, names);
  const Value* value = find(key);
  if (value == nullptr) {
    return std::nullopt;
  }
  const std::string wanted = "an array of some of " + list(names);
  if (!value->is<Array>()) {
    return reject(*value, key, wanted);
  }
  std::vector<std::size_t> indices;
  for (const Value& element : *value->as<Array>()) {
    const auto found = std::ranges::find(names, lower_case(text_in(element)));
    if (found == names.end()) {
      return reject(element, key, wanted);
    }
    indices.push_back(static_cast<std::size_t>(found - names.begin()));
  }
  return indices;
}

Section Section::table(std::string_view key) {
  Section result({}, place_, *problems_);
  result.partial_ = partial_;
  pass_log_on(key, result);
  for (const auto& [value, inherited] : find_all(key)) {
    if (!value->is<Table>()) {
      reject(*value, key, "a table");
      // That its keys are missing too would be no news.
      result.partial_ = true;
      continue;
    }
    if (result.layers_.empty()) {
      result.place_ = value->place;
    }
    result.layers_.push_back({value->as<Table>(), inherited});
  }
  return result;
}

std::vector<Section> Section::tables(std::string_view key) {
  constexpr std::size_t most_tables = 50'000;
  std::vector<Section> result;
  for (const Found& found : find_all(key)) {
    const auto* array = found.value->as<Array>();
    if (array == nullptr || (!array->empty() && !is_array_of<Table>(*found.value))) {
      reject(*found.value, key, "an array of tables, each headed [[...]] with double brackets");
      continue;
    }
    if (result.size() + array->size() > most_tables) {
      report(key, fmt::format("there can be at most {} of `{}`", most_tables, key));
      return {};
    }
    for (const Value& element : *array) {
      pass_log_on(key, result.emplace_back(std::span(element.as<Table>(), 1), element.place, *problems_));
    }
  }
  return result;
}

void Section::require(std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (!has(key)) {
      report_missing(fmt::format("`{}` is required", key));
    }
  }
}

void Section::report_missing(std::string message) {
  if (!partial_) {
    problems_->insert({place_, std::move(message)});
  }
}

const Place& Section::place_of(std::string_view key) {
  const Value* value = find(key);
  return value != nullptr ? value->place : place_;
}

void Section::report(std::string_view key, std::string message) {
  problems_->insert({place_of(key), std::move(message)});
}

void Section::report_unused(std::string_view key, std::string_view needs) {
  if (has_own(key) && !partial_) {
    report(key, fmt::format("`{}` needs {}", key, needs));
  }
}

void Section::finish() {
  if (std::exchange(finished_, true)) {
    return;
  }
  const std::vector<std::string_view> known = std::exchange(known_, {});
  for (const Layer& layer : layers_) {
    for (const Member& member : layer.table->members()) {
      if (!layer.inherited && std::ranges::find(known, member.key) == known.end()) {
        problems_->insert({member.key_place, fmt::format("unknown key `{}`; the nearest valid key is `{}`",
                                                         printable(member.key), nearest(member.key, known))});
      }
    }
  }
}

std::nullopt_t Section::reject(const Value& value, std::string_view key, std::string_view wanted) {
  problems_->insert(
      {value.place, fmt::format("`{}` must be {}, not {}", printable(key), wanted, describe(value))});
  return std::nullopt;
}

}  // namespace trimtab::config
