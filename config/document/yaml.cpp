#include "config/document/yaml.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <sstream>
#include <utility>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "core/io/file.h"
#include "core/number.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

/// Aliases can make a small file stand for any number of values, and for ones that contain themselves.
constexpr std::size_t most_yaml_values = 1'000'000;
constexpr std::size_t most_yaml_text = 64 * mebibyte;
constexpr int deepest_yaml_level = 64;

Value::Content plain_scalar(const std::string& text) {
  constexpr std::array<std::string_view, 8> flags{"true", "yes", "y", "on", "false", "no", "n", "off"};
  if (const auto* flag = std::ranges::find(flags, lower_case(text)); flag != flags.end()) {
    return flag - flags.begin() < 4;
  }
  const std::string_view digits = std::string_view(text).substr(text.starts_with('+') ? 1 : 0);
  if (const auto whole = parse_number<std::int64_t>(digits)) {
    return *whole;
  }
  if (const auto number = parse_number<double>(digits); number && std::isfinite(*number)) {
    // On its way through JSON, 5.0 becomes 5.
    const bool is_whole = *number == std::floor(*number) && std::abs(*number) < 1e15;
    return is_whole ? Value::Content(static_cast<std::int64_t>(*number)) : *number;
  }
  return text;
}

class ProgressCheck final : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(position_, mark.pos) == mark.pos) {
      throw YAML::ParserException(mark, "a document cannot begin with this character");
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {
  }
  void OnMapEnd() override {}

 private:
  int position_ = -1;
};

// At a stray comma, yaml-cpp finds empty documents until the memory is gone. A dry run notices that.
std::vector<YAML::Node> load_documents(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  for (ProgressCheck check; parser.HandleNextDocument(check);) {
  }
  return YAML::LoadAll(text);
}

class YamlReader {
 public:
  YamlReader(Place file, std::size_t lines_before)
      : file_(std::move(file)), lines_before_(static_cast<std::uint32_t>(lines_before)) {}

  Place place_of(const YAML::Mark& mark) const {
    return mark.is_null() ? file_
                          : file_.at(lines_before_ + static_cast<std::uint32_t>(mark.line + 1),
                                     static_cast<std::uint32_t>(mark.column + 1));
  }

  /// It throws as yaml-cpp does.
  Value read(const YAML::Node& node, int level) {
    const Place place = place_of(node.Mark());
    count(node, level);
    if (node.IsMap()) {
      return {read_table(node, level), place};
    }
    if (node.IsSequence()) {
      Array elements;
      for (const YAML::Node& element : node) {
        elements.push_back(read(element, level + 1));
      }
      return {std::move(elements), place};
    }
    if (node.IsNull()) {
      return {Unsupported{"null"}, place};
    }
    return {node.Tag() == "?" ? plain_scalar(node.Scalar()) : Value::Content(node.Scalar()), place};
  }

 private:
  void count(const YAML::Node& node, int level) {
    bytes_ += node.IsScalar() ? node.Scalar().size() : 0;
    if (++values_ > most_yaml_values || bytes_ > most_yaml_text || level > deepest_yaml_level) {
      throw YAML::ParserException(
          node.Mark(),
          fmt::format("the file has more than {} values or {} MiB of text, or is nested more than {} deep",
                      most_yaml_values, most_yaml_text / mebibyte, deepest_yaml_level));
    }
  }

  static void merge(const Value& from, std::map<std::string, Member>& members) {
    if (const auto* several = from.as<Array>()) {
      std::ranges::for_each(*several, [&](const Value& one) { merge(one, members); });
    } else if (const auto* table = from.as<Table>()) {
      std::ranges::for_each(table->members(),
                            [&](const Member& member) { members.try_emplace(member.key, member); });
    }
  }

  Table read_table(const YAML::Node& node, int level) {
    std::map<std::string, Member> by_key;
    for (const auto& entry : node) {
      const std::string key = entry.first.Scalar();
      count(entry.first, level);
      if (!by_key.try_emplace(key, Member{key, place_of(entry.first.Mark()), read(entry.second, level + 1)})
               .second) {
        throw YAML::ParserException(entry.first.Mark(), fmt::format("the key {} is there twice", quote(key)));
      }
    }
    if (const auto inherited = by_key.extract("<<")) {
      merge(inherited.mapped().value, by_key);
    }
    std::vector<Member> members;
    for (auto& [key, member] : by_key) {
      if (!member.value.is<Unsupported>()) {
        members.push_back(std::move(member));
      }
    }
    return Table(std::move(members));
  }

  Place file_;
  std::uint32_t lines_before_;
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

tl::expected<std::vector<Value>, Problem> parse_yaml(const SourceFile& file, std::size_t lines_before) {
  YamlReader reader(Place(file.path), lines_before);
  try {
    std::vector<Value> documents;
    for (const YAML::Node& document : load_documents(to_utf8(file.content))) {
      if (!document.IsNull()) {
        documents.push_back(reader.read(document, 0));
      }
    }
    return documents;
  } catch (const YAML::Exception& error) {
    return tl::unexpected(Problem{reader.place_of(error.mark), printable(error.msg)});
  }
}

std::vector<const Value*> objects_in(std::span<const Value> documents) {
  std::vector<const Value*> objects;
  for (const Value& document : documents) {
    const Value* items = member_at(document, {"items"});
    if (items != nullptr && items->is<Array>() && text_at(document, {"kind"}).ends_with("List")) {
      std::ranges::copy(objects_in(*items->as<Array>()), std::back_inserter(objects));
    } else {
      objects.push_back(&document);
    }
  }
  return objects;
}

}  // namespace trimtab::config
