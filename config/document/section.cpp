#include "config/document/section.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace trimtab::config {
namespace {

bool is_false(const toml::node& node) {
  return node.is_boolean() && !node.as_boolean()->get();
}

std::optional<double> as_number(const toml::node& node) {
  if (const auto* whole = node.as_integer()) {
    return static_cast<double>(whole->get());
  }
  return node.value_exact<double>();
}

std::string describe(const toml::node& node) {
  if (const auto* text = node.as_string()) {
    return "the string " + quote(text->get());
  }
  if (const auto* whole = node.as_integer()) {
    return std::to_string(whole->get());
  }
  if (const auto* number = node.as_floating_point()) {
    return std::isfinite(number->get()) ? fmt::format("{:#}", number->get()) : format_number(number->get());
  }
  if (node.is_boolean()) {
    return is_false(node) ? "false" : "true";
  }
  if (node.is_value()) {
    return "a date or time";
  }
  return node.is_table() ? "a table" : "an array";
}

std::string list(std::span<const std::string_view> names) {
  std::vector<std::string> quoted;
  std::ranges::transform(names, std::back_inserter(quoted), quote);
  return join(quoted, ", ");
}

}  // namespace

tl::expected<toml::table, Problem> parse_toml(const SourceFile& file) {
  const auto text = decode(file);
  if (!text) {
    return forward_error(text);
  }
  try {
    return toml::parse(*text, std::string_view(file.path));
  } catch (const toml::parse_error& error) {
    const toml::source_position& at = error.source().begin;
    return tl::unexpected(Problem{{file.path, at.line, at.column}, printable(error.description())});
  }
}

Place place_of(const toml::source_region& region) {
  return {region.path ? *region.path : "", region.begin.line, region.begin.column};
}

Section::Section(std::vector<Layer> layers, Place place, Problems& problems)
    : layers_(std::move(layers)), place_(std::move(place)), problems_(&problems) {}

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
std::vector<Section::Found> Section::find_all(std::string_view key) {
  if (std::ranges::find(known_, key) == known_.end()) {
    known_.push_back(key);
  }
  std::vector<Found> found;
  for (const Layer& layer : layers_) {
    const toml::node* node = layer.table->get(key);
    if (node == nullptr || (layer.inherited && std::ranges::count(not_inherited_, key) > 0)) {
      continue;
    }
    const auto both = [&](toml::node_type type) {
      return node->type() == type && found.back().node->type() == type;
    };
    const bool same_rank = !found.empty() && found.back().inherited == layer.inherited;
    if (found.empty() || both(toml::node_type::table) ||
        (same_rank && both(toml::node_type::array) && node->is_array_of_tables())) {
      found.push_back({node, layer.inherited});
    } else if (same_rank) {
      const Place first = place_of(found.back().node->source());
      problems_->insert({place_of(node->source()),
                         fmt::format("`{}` is already set at {}:{}", key, first.file, first.line)});
    }
  }
  if (!found.empty() && is_false(*found.front().node)) {
    found.clear();
  }
  return found;
}

const toml::node* Section::find(std::string_view key) {
  const std::vector<Found> found = find_all(key);
  return found.empty() ? nullptr : found.front().node;
}

bool Section::has(std::string_view key) {
  return find(key) != nullptr;
}

bool Section::has_own(std::string_view key) {
  const std::vector<Found> found = find_all(key);
  return !found.empty() && !found.front().inherited;
}

bool Section::is_table(std::string_view key) {
  const toml::node* node = find(key);
  return node != nullptr && node->is_table();
}

bool Section::is_array(std::string_view key) {
  const toml::node* node = find(key);
  return node != nullptr && node->is_array();
}

bool Section::is_unset(std::string_view key) const {
  const auto layer =
      std::ranges::find_if(layers_, [&](const Layer& each) { return each.table->contains(key); });
  return layer != layers_.end() && is_false(*layer->table->get(key));
}

std::vector<std::string_view> Section::keys() const {
  std::vector<std::string_view> all;
  for (const Layer& layer : layers_) {
    for (const auto& [key, value] : *layer.table) {
      all.push_back(key.str());
    }
  }
  return all;
}

bool Section::flag(std::string_view key) {
  const toml::node* node = find(key);
  if (node != nullptr && !node->is_boolean()) {
    reject(*node, key, "true or false");
  }
  return node != nullptr && node->is_boolean();
}

std::optional<std::string> Section::text(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) {
    return std::nullopt;
  }
  if (!node->is_string()) {
    return reject(*node, key, "a string in quotes");
  }
  if (trim(node->as_string()->get()).empty()) {
    report(key, fmt::format("`{}` must not be empty", key));
    return std::nullopt;
  }
  return node->as_string()->get();
}

std::vector<std::string> Section::texts(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr || node->is_string()) {
    const auto one = text(key);
    return one ? std::vector{*one} : std::vector<std::string>();
  }
  std::vector<std::string> all;
  if (node->is_array() && node->is_homogeneous(toml::node_type::string)) {
    for (const toml::node& element : *node->as_array()) {
      all.push_back(element.as_string()->get());
    }
  } else {
    reject(*node, key, "a string in quotes, or an array of one or more strings");
  }
  return all;
}

std::vector<std::string> Section::words(std::string_view key) {
  const toml::node* node = find(key);
  if (node != nullptr && (node->is_boolean() || node->is_integer())) {
    return {describe(*node)};
  }
  return is_unset(key) ? std::vector<std::string>{"false"} : texts(key);
}

std::optional<std::filesystem::path> Section::path(std::string_view key) {
  const auto written = text(key);
  if (!written) {
    return std::nullopt;
  }
  return std::filesystem::path(place_of(find(key)->source()).file).parent_path() / *written;
}

std::optional<int> Section::integer(std::string_view key, int lowest, int highest) {
  const toml::node* node = find(key);
  if (node == nullptr) {
    return std::nullopt;
  }
  const auto value = node->value_exact<std::int64_t>();
  if (!value || *value < lowest || *value > highest) {
    return reject(*node, key, fmt::format("a whole number from {} to {}", lowest, highest));
  }
  return static_cast<int>(*value);
}

std::optional<double> Section::number(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) {
    return std::nullopt;
  }
  const auto value = as_number(*node);
  if (!value || !std::isfinite(*value)) {
    return reject(*node, key, "a finite number");
  }
  return value;
}

std::optional<double> Section::number_above(std::string_view key, double limit) {
  const auto value = number(key);
  if (value && *value <= limit) {
    report(key, fmt::format("`{}` must be above {}", key, format_number(limit)));
    return std::nullopt;
  }
  return value;
}

std::optional<std::pair<double, double>> Section::range(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) {
    return std::nullopt;
  }
  if (const toml::array* ends = node->as_array(); ends != nullptr && ends->size() == 2) {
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
  const toml::node* node = find(key);
  if (node != nullptr && !node->is_string()) {
    return reject(*node, key, R"(a duration in quotes, such as "15s")");
  }
  const auto value = parsed(key, parse_duration);
  if (value && (*value < shortest || *value > longest)) {
    const bool too_short = *value < shortest;
    report(key, fmt::format("`{}` must be at {} {}", key, too_short ? "least" : "most",
                            format_duration(too_short ? shortest : longest)));
    return std::nullopt;
  }
  return value;
}

std::optional<std::size_t> Section::choice_index(std::string_view key,
                                                 std::span<const std::string_view> names) {
  const toml::node* node = find(key);
  if (node == nullptr) {
    return std::nullopt;
  }
  const auto found = std::ranges::find(names, node->value_exact<std::string_view>());
  if (found != names.end()) {
    return static_cast<std::size_t>(found - names.begin());
  }
  return reject(*node, key, "one of " + list(names));
}

std::optional<std::vector<std::size_t>> Section::choices(std::string_view key,
                                                         std::span<const std::string_view> names) {
  const toml::node* node = find(key);
  if (node == nullptr) {
    return std::nullopt;
  }
  const std::string wanted = "an array of some of " + list(names);
  if (!node->is_array()) {
    return reject(*node, key, wanted);
  }
  std::vector<std::size_t> indices;
  for (const toml::node& element : *node->as_array()) {
    const auto found =
        std::ranges::find(names, lower_case(element.value_exact<std::string_view>().value_or("")));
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
  for (const auto& [node, inherited] : find_all(key)) {
    if (!node->is_table()) {
      reject(*node, key, "a table");
      // That its keys are missing too would be no news.
      result.partial_ = true;
      continue;
    }
    if (result.layers_.empty()) {
      result.place_ = place_of(node->source());
    }
    result.layers_.push_back({node->as_table(), inherited});
  }
  return result;
}

std::vector<Section> Section::tables(std::string_view key) {
  constexpr std::size_t most_tables = 50'000;
  std::vector<Section> result;
  for (const Found& found : find_all(key)) {
    const toml::array* array = found.node->as_array();
    if (array == nullptr || (!array->empty() && !array->is_array_of_tables())) {
      reject(*found.node, key, "an array of tables, each headed [[...]] with double brackets");
      continue;
    }
    if (result.size() + array->size() > most_tables) {
      report(key, fmt::format("there can be at most {} of `{}`", most_tables, key));
      return {};
    }
    for (const toml::node& element : *array) {
      result.emplace_back(std::vector<Layer>{{element.as_table()}}, place_of(element.source()), *problems_);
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

void Section::report(std::string_view key, std::string message) {
  const toml::node* node = find(key);
  problems_->insert({node != nullptr ? place_of(node->source()) : place_, std::move(message)});
}

void Section::report_unused(std::string_view key, std::string_view needs) {
  if (has_own(key) && !partial_) {
    report(key, fmt::format("`{}` needs {}", key, needs));
  }
}

void Section::finish() {
  for (const Layer& layer : layers_) {
    for (const auto& [key, value] : *layer.table) {
      if (!layer.inherited && std::ranges::find(known_, key.str()) == known_.end()) {
        problems_->insert(
            {place_of(key.source()), fmt::format("unknown key `{}`; the nearest valid key is `{}`",
                                                 printable(key.str()), nearest(key.str(), known_))});
      }
    }
  }
}

std::nullopt_t Section::reject(const toml::node& node, std::string_view key, std::string_view wanted) {
  problems_->insert({place_of(node.source()),
                     fmt::format("`{}` must be {}, not {}", printable(key), wanted, describe(node))});
  return std::nullopt;
}

}  // namespace trimtab::config
