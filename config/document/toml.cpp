#include "config/document/toml.h"

#include <algorithm>

#include <toml++/toml.h>

#include "core/io/file.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

/// Also bounds the depth of a dotted key, on which toml++ recurses without a limit of its own.
constexpr std::size_t longest_line = std::size_t{16} * 1024;
/// No key lies this deep, so what does is refused by the name of a table above it, and can be left out.
constexpr int deepest_level = 32;

/// Of the first line that is too long, from 1.
std::optional<std::uint32_t> find_long_line(std::string_view text) {
  std::uint32_t number = 1;
  for (std::size_t start = 0; start < text.size(); ++number) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    if (end - start > longest_line) {
      return number;
    }
    start = end + 1;
  }
  return std::nullopt;
}

/// Empties toml++'s tree as it goes, so that a large file is never in memory in both forms.
class TomlReader {
 public:
  explicit TomlReader(Place file) : file_(std::move(file)) {}

  Place place_of(const toml::source_region& region) const {
    return file_.at(region.begin.line, region.begin.column);
  }

  Table take_table(toml::table& table, int level) const {
    std::vector<Member> members;
    members.reserve(table.size());
    for (auto&& [key, node] : table) {
      members.push_back({std::string(key.str()), place_of(key.source()), take_value(node, level + 1)});
    }
    table.clear();
    return Table(std::move(members));
  }

 private:
  Array take_array(toml::array& array, int level) const {
    Array elements;
    elements.reserve(array.size());
    for (toml::node& node : array) {
      elements.push_back(take_value(node, level + 1));
    }
    array.clear();
    return elements;
  }

  Value take_value(toml::node& node, int level) const {
    return {take_content(node, level), place_of(node.source())};
  }

  Value::Content take_content(toml::node& node, int level) const {
    switch (node.type()) {
      case toml::node_type::table:
        return level < deepest_level ? take_table(*node.as_table(), level) : Table();
      case toml::node_type::array:
        return level < deepest_level ? take_array(*node.as_array(), level) : Array();
      case toml::node_type::string:
        return std::move(node.as_string()->get());
      case toml::node_type::integer:
        return node.as_integer()->get();
      case toml::node_type::floating_point:
        return node.as_floating_point()->get();
      case toml::node_type::boolean:
        return node.as_boolean()->get();
      default:
        return Unsupported{"a date or time"};
    }
  }

  Place file_;
};

}  // namespace

tl::expected<Table, Problem> parse_toml(const SourceFile& file) {
  const Place place(file.path);
  const std::string text = to_utf8(file.content);
  if (const auto line = find_long_line(text)) {
    return tl::unexpected(
        Problem{place.at(*line, 1), fmt::format("the line is longer than {} bytes", longest_line)});
  }
  const TomlReader reader(place);
  try {
    toml::table table = toml::parse(text);
    return reader.take_table(table, 0);
  } catch (const toml::parse_error& error) {
    return tl::unexpected(Problem{reader.place_of(error.source()), printable(error.description())});
  }
}

}  // namespace trimtab::config
