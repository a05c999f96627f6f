#include "config/import/output.h"

#include <algorithm>

#include <boost/json.hpp>

#include "config/autoscalers/keys.h"
#include "core/names.h"
#include "core/overloaded.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

constexpr std::size_t comment_width = 100;

// JSON's escapes are those of YAML and TOML too. Single quotes spare a query its backslashes.
std::string in_quotes(const std::string& text) {
  const bool is_plain =
      std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~' && letter != '\''; });
  return is_plain && text.find_first_of("\"\\") != std::string::npos
             ? '\'' + text + '\''
             : boost::json::serialize(boost::json::string(text));
}

std::string plain_value(const Draft& draft) {
  const auto of_list = [](const std::vector<std::string>& texts) {
    std::vector<std::string> quoted;
    std::ranges::transform(texts, std::back_inserter(quoted), in_quotes);
    return '[' + join(quoted, ", ") + ']';
  };
  return std::visit(
      Overloaded{[](bool flag) { return fmt::format("{}", flag); },
                 [](double number) { return fmt::format("{}", number); },
                 [](const std::string& text) { return in_quotes(text); }, of_list,
                 [](Draft::Table) { return std::string(); }, [](Draft::List) { return std::string(); }},
      draft.content);
}

template <typename Form>
bool is(const Draft& draft) {
  return std::holds_alternative<Form>(draft.content);
}

std::string comments(const Draft& draft, ImportFormat format, std::string_view indent = "") {
  std::string text;
  for (const std::string& note : draft.notes) {
    text += comment(note, format, indent);
  }
  return text;
}

/// The first of its keys comes after `first_indent`, which for an entry of a list has the dash.
std::string yaml_of(const Draft& table, const SpecKey& known, const std::string& indent,
                    std::string first_indent) {
  std::string text;
  for (const Draft& part : table.parts) {
    const SpecKey& key = *std::ranges::find(known.inner, part.key, &SpecKey::key);
    // Kubernetes would read this key as true.
    text += comments(part, ImportFormat::yaml, indent) + std::exchange(first_indent, indent) +
            (key.key == "on" ? R"("on")" : key.field());
    if (is<Draft::Table>(part)) {
      text += ":\n" + yaml_of(part, key, indent + "  ", indent + "  ");
    } else if (is<Draft::List>(part)) {
      text += ":\n";
      for (const Draft& entry : part.parts) {
        text += comments(entry, ImportFormat::yaml, indent + "  ") +
                yaml_of(entry, key, indent + "    ", indent + "  - ");
      }
    } else {
      text += ": " + plain_value(part) + '\n';
    }
  }
  return text;
}

std::string toml_key(const std::string& key) {
  const auto is_bare = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  return std::ranges::all_of(key, is_bare) ? key : in_quotes(key);
}

std::string inline_tables(const Draft& list) {
  std::vector<std::string> tables;
  for (const Draft& entry : list.parts) {
    std::vector<std::string> pairs;
    std::ranges::transform(entry.parts, std::back_inserter(pairs),
                           [](const Draft& part) { return part.key + " = " + plain_value(part); });
    tables.push_back("{ " + join(pairs, ", ") + " }");
  }
  return '[' + join(tables, ", ") + ']';
}

std::string dotted_keys(const Draft& part, const std::string& prefix) {
  std::string text = comments(part, ImportFormat::toml);
  const std::string key = prefix + toml_key(part.key);
  if (!is<Draft::Table>(part)) {
    return text +
           fmt::format("{} = {}\n", key, is<Draft::List>(part) ? inline_tables(part) : plain_value(part));
  }
  for (const Draft& inner : part.parts) {
    text += dotted_keys(inner, key + '.');
  }
  return part.parts.empty() ? text + key + " = {}\n" : text;
}

}  // namespace

std::string spell_note(const std::string& note, ImportFormat format) {
  std::string text = printable(note, 2000);
  for (const std::string_view key : {"on_empty", "on_nan"}) {
    if (const std::size_t place = text.find(fmt::format("{{{}}}", key)); place != std::string::npos) {
      text.replace(place, key.size() + 2,
                   fmt::format("`{}`", format == ImportFormat::yaml ? camel_case(key) : std::string(key)));
    }
  }
  return text;
}

std::string comment(const std::string& note, ImportFormat format, std::string_view indent) {
  std::string spelled = spell_note(note, format);
  // YAML takes some characters beyond ASCII for line breaks.
  std::ranges::replace_if(spelled, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  std::vector<std::string> lines;
  for (const std::string_view word : split(spelled, ' ')) {
    if (lines.empty() || lines.back().size() + word.size() >= comment_width) {
      lines.push_back(std::string(indent) + '#');
    }
    lines.back() += ' ' + std::string(word);
  }
  return join(lines, "\n") + '\n';
}

std::string as_yaml(const DraftTarget& target) {
  std::string text = fmt::format("apiVersion: {}/{}\nkind: {}\nmetadata:\n  name: {}\n", autoscaler_group,
                                 autoscaler_version, autoscaler_kind, in_quotes(target.id.name));
  if (!target.id.name_space.empty()) {
    text += fmt::format("  namespace: {}\n", in_quotes(target.id.name_space));
  }
  for (const auto& [field, pairs] :
       {std::pair("labels", &target.labels), {"annotations", &target.annotations}}) {
    text += pairs->empty() ? "" : fmt::format("  {}:\n", field);
    for (const auto& [key, value] : *pairs) {
      text += fmt::format("    {}: {}\n", in_quotes(key), in_quotes(value));
    }
  }
  const std::string version =
      target.api_version.empty() ? "" : fmt::format("apiVersion: {}, ", in_quotes(target.api_version));
  return text + fmt::format("spec:\n{}  mode: Shadow\n  scaleTargetRef: {{{}kind: {}, name: {}}}\n{}",
                            comments(target.spec, ImportFormat::yaml, "  "), version, in_quotes(target.kind),
                            in_quotes(target.workload), yaml_of(target.spec, spec_keys(), "  ", "  "));
}

std::string as_toml(const DraftTarget& target) {
  const std::size_t slash = target.api_version.find('/');
  const std::string group = slash == std::string::npos ? "" : '.' + target.api_version.substr(0, slash);
  Draft table = target.spec;
  table.parts.insert(
      table.parts.begin(),
      {{"name", target.id.name},
       {"namespace", target.id.name_space},
       {"workload", fmt::format("{}{}/{}", target.kind, group == ".apps" ? "" : group, target.workload)},
       {"shadow", true},
       {"write", true}});
  return "[[target]]\n" + as_toml(table, "target");
}

std::string as_toml(const Draft& table, const std::string& path) {
  std::string keys = comments(table, ImportFormat::toml);
  std::string lists;
  for (const Draft& part : table.parts) {
    if (!is<Draft::List>(part)) {
      keys += dotted_keys(part, "");
      continue;
    }
    const std::string inner = path.empty() ? part.key : path + '.' + part.key;
    for (const Draft& entry : part.parts) {
      lists += fmt::format("\n[[{}]]\n{}", inner, as_toml(entry, inner));
    }
  }
  return keys + lists;
}

}  // namespace trimtab::config
