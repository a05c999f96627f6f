#include "config/import/import.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "config/autoscalers/files.h"
#include "config/document/yaml.h"
#include "config/import/hpa.h"
#include "config/import/scaled_object.h"
#include "core/io/file.h"
#include "core/text.h"

namespace trimtab::config {
namespace {

constexpr std::size_t most_unreadable_documents = 20;
constexpr const char* general_note =
    "Unlike an HPA, Trimtab waits a cycle before it accepts a jump to more than four times the load or less "
    "than a quarter of it, and holds the count until a faulty query has been healthy for three cycles.";

struct Object {
  const Value* value;
  std::string kind;

  std::string title() const {
    const std::string name_space = text_at(*value, {"metadata", "namespace"});
    return printable(fmt::format("{} {}{}{}", kind, name_space, name_space.empty() ? "" : "/",
                                 text_at(*value, {"metadata", "name"})));
  }
};

// The items of a list of a built-in kind do not say what they are.
std::vector<Object> objects_of(const std::vector<Value>& documents) {
  std::vector<Object> objects;
  for (const Value& document : documents) {
    const std::string list_kind = text_at(document, {"kind"});
    for (const Value* value : objects_in({&document, 1})) {
      const std::string kind = text_at(*value, {"kind"});
      const bool is_item = kind.empty() && list_kind.ends_with("List");
      objects.push_back({value, is_item ? list_kind.substr(0, list_kind.size() - 4) : kind});
    }
  }
  return objects;
}

/// Empty if it passes.
std::string complaints_about(const Loaded& loaded) {
  std::vector<std::string> messages;
  std::ranges::transform(loaded ? loaded->broken_queries : loaded.error(), std::back_inserter(messages),
                         &Problem::message);
  return join(messages, "; ");
}

class Importer {
 public:
  explicit Importer(ImportOptions options) : options_(std::move(options)) {
    if (is_toml() && options_.default_namespace.empty()) {
      options_.default_namespace = "default";
    }
  }

  void refuse(const Problem& problem) {
    result_.is_whole = false;
    ++refused_;
    tell(problem.text(), body_);
  }

  /// Gives whether it has rules of prometheus-adapter: as the chart's values, its ConfigMap, or the file in
  /// that.
  bool read_adapter(const Object& object) {
    if (object.kind.empty()) {
      const Value* subchart = member_at(*object.value, {"prometheus-adapter"});
      return read_adapter_rules(subchart != nullptr ? *subchart : *object.value,
                                object.value->place.reference());
    }
    const Value* data = object.kind == "ConfigMap" ? member_at(*object.value, {"data"}) : nullptr;
    if (data == nullptr) {
      return false;
    }
    bool has_rules = false;
    for (const std::string& key : Fields(*data).keys()) {
      const std::string text = text_at(*data, {key});
      const std::string origin = fmt::format("{}: {}", object.title(), printable(key));
      const auto parsed =
          text.find("seriesQuery") != std::string::npos ? parse_yaml({origin, text}) : std::vector<Value>();
      if (!parsed) {
        refuse(parsed.error());
      } else if (!parsed->empty()) {
        has_rules = read_adapter_rules(parsed->front(), origin) || has_rules;
      }
    }
    return has_rules;
  }

  void read(const Object& object) {
    const Fields fields(*object.value);
    const auto derived = object.kind == "HorizontalPodAutoscaler" ? why_hpa_is_derived(fields) : std::nullopt;
    if (object.kind == "ScaledObject") {
      add(object, import_scaled_object(fields, options_.default_namespace, servers_));
    } else if (derived) {
      tell(fmt::format("{} is skipped: {}.", object.title(), *derived), body_);
    } else if (object.kind == "HorizontalPodAutoscaler") {
      add(object, import_hpa(fields, options_.default_namespace, adapter_));
    } else if (object.kind == "ScaledJob") {
      add(object, fail("Trimtab scales workloads, and starts no Jobs"));
    } else {
      ++others_;
    }
  }

  Import finish() && {
    Draft records;
    add_records(records);
    std::string head;
    if (targets_ > 0) {
      tell(general_note, head);
    }
    for (const std::string& sentence : is_toml() ? std::vector<std::string>() : servers_.describe()) {
      tell(sentence, head);
    }
    const std::size_t record_count = records.parts.empty() ? 0 : records.parts.front().parts.size();
    result_.text = head + (is_toml() ? top_of_file() + body_ + as_toml(records, "") : body_);
    result_.is_whole = result_.is_whole && targets_ + record_count > 0;
    result_.summary.push_back(fmt::format("{} and {} made, {} not imported, {} of other kinds skipped",
                                          count_of(targets_, is_toml() ? "target" : "Autoscaler"),
                                          count_of(record_count, "record"), count_of(refused_, "object"),
                                          count_of(others_, "document")));
    return std::move(result_);
  }

 private:
  bool is_toml() const { return options_.format == ImportFormat::toml; }

  void tell(const std::string& note, std::string& text) {
    text += comment(note, options_.format);
    result_.summary.push_back(spell_note(note, options_.format));
  }

  void sum_up(const Draft& draft, const std::string& title) {
    for (const std::string& note : draft.all_notes()) {
      result_.summary.push_back(fmt::format("{}: {}", title, spell_note(note, options_.format)));
    }
  }

  bool read_adapter_rules(const Value& document, const std::string& origin) {
    using Api = AdapterRule::Api;
    const Fields top(document);
    const bool is_chart =
        member_at(document, {"rules"}) != nullptr && member_at(document, {"rules"})->is<Table>();
    const std::array lists{
        std::pair(is_chart ? top["rules"]["custom"] : top["rules"], Api::custom),
        std::pair(is_chart ? top["rules"]["external"] : top["externalRules"], Api::external)};
    Draft noted;
    const std::size_t before = adapter_.rules.size();
    for (const auto& [list, api] : lists) {
      for (const Fields& rule : list.items()) {
        adapter_.rules.emplace_back(rule, api, noted);
        rule_titles_.push_back(fmt::format("{}: `{}`", origin, rule.path()));
      }
    }
    if (adapter_.rules.size() == before) {
      return false;
    }
    if ((is_chart ? top["rules"]["resource"] : top["resourceRules"]).exists()) {
      noted.note(
          "The rules for CPU and memory are left out: Trimtab writes those queries itself, and serves no "
          "resource metrics.");
    }
    read_adapter_server(top["prometheus"], noted);
    for (const std::string& note : noted.notes) {
      tell(fmt::format("{}: {}", origin, note), body_);
    }
    return true;
  }

  void read_adapter_server(const Fields& prometheus, Draft& noted) {
    if (const std::string host = prometheus["url"].text(); !host.empty()) {
      const std::string port = prometheus["port"].exists() ? prometheus["port"].text() : "9090";
      const std::string url = fmt::format("{}{}{}", host, port.empty() || port == "0" ? "" : ':' + port,
                                          prometheus["path"].text());
      adapter_.source = servers_.name_of({import_url(url, noted)});
    }
  }

  void name_uniquely(DraftTarget& target) {
    const std::string wanted = target.id.name;
    for (int count = 2; !names_.insert(target.id).second; ++count) {
      target.id.name = fmt::format("{}-{}", wanted, count);
    }
    if (target.id.name != wanted) {
      target.spec.note(fmt::format("Another object is named {} too.", quote(wanted)));
    }
  }

  void add(const Object& object, Result<DraftTarget> target) {
    const std::string complaints =
        target
            ? complaints_about(with_autoscalers(std::nullopt, std::array{SourceFile{"", as_yaml(*target)}}))
            : target.error().message;
    if (!complaints.empty()) {
      refuse({object.value->place, fmt::format("{} is NOT imported: {}", object.title(), complaints)});
      return;
    }
    name_uniquely(*target);
    for (const auto& [key, value] : is_toml() ? target->annotations : Labels()) {
      target->spec.note(fmt::format(
          "It is paused in KEDA. For the same, give the workload the annotation {}={}.", key, value));
    }
    ++targets_;
    sum_up(target->spec, object.title());
    const std::string origin = comment(fmt::format("From the {}.", object.title()), options_.format);
    body_ += is_toml() ? '\n' + origin + as_toml(*target) : "---\n" + origin + as_yaml(*target);
  }

  Result<Draft> record_of(const AdapterRule& rule, std::set<std::string>& names) const {
    if (!is_toml()) {
      return fail("no HPA that was imported uses it, and only `--format toml` turns a rule into a record");
    }
    return rule.as_record().and_then([&](Draft record) -> Result<Draft> {
      const std::string text =
          "prometheus.url = 'http://localhost'\n[[record]]\n" + as_toml(record, "record");
      if (const std::string complaints = complaints_about(parse(std::array{SourceFile{"", text}}, ""));
          !complaints.empty()) {
        return fail("{}", complaints);
      }
      if (!names.insert(std::get<std::string>(record.find("name")->content)).second) {
        return fail("an earlier rule has its name");
      }
      if (!adapter_.source.empty()) {
        record.set("source", adapter_.source);
      }
      return record;
    });
  }

  void add_records(Draft& file) {
    std::set<std::string> names;
    for (std::size_t index = 0; index < adapter_.rules.size(); ++index) {
      if (adapter_.used.contains(index)) {
        continue;
      }
      if (auto record = record_of(adapter_.rules[index], names)) {
        sum_up(*record, rule_titles_[index]);
        file.list("record").parts.push_back(std::move(*record));
      } else {
        tell(fmt::format("{} is left out: {}.", rule_titles_[index], record.error().message), body_);
      }
    }
  }

  std::string top_of_file() {
    Draft file;
    servers_.write_to(file);
    sum_up(file, "[prometheus]");
    return '\n' + as_toml(file, "") +
           (targets_ > 0 ? "\n[kubernetes]  # in a pod; elsewhere, set `kubeconfig`\n" : "");
  }

  ImportOptions options_;
  Servers servers_;
  Adapter adapter_;
  /// For each of the adapter's rules.
  std::vector<std::string> rule_titles_;
  std::set<TargetId> names_;
  std::string body_;
  std::size_t targets_ = 0;
  std::size_t refused_ = 0;
  std::size_t others_ = 0;
  Import result_;
};

}  // namespace

void ImportInput::add_yaml(const SourceFile& file) {
  const std::string text = to_utf8(file.content);
  const std::size_t known_problems = problems.size();
  std::size_t lines_before = 0;
  for (std::size_t start = 0;
       start < text.size() && problems.size() < known_problems + most_unreadable_documents;) {
    const std::size_t end = std::min(text.find("\n---", start), text.size() - 1) + 1;
    const SourceFile part{file.path, text.substr(start, end - start)};
    if (auto parsed = parse_yaml(part, lines_before)) {
      std::ranges::move(*parsed, std::back_inserter(documents));
    } else {
      problems.push_back(parsed.error());
    }
    lines_before += static_cast<std::size_t>(std::ranges::count(part.content, '\n'));
    start = end;
  }
}

Import import_objects(const ImportInput& input, const ImportOptions& options) {
  Importer importer(options);
  std::ranges::for_each(input.problems, std::bind_front(&Importer::refuse, &importer));
  std::vector<Object> objects = objects_of(input.documents);
  std::erase_if(objects, std::bind_front(&Importer::read_adapter, &importer));
  std::ranges::for_each(objects, std::bind_front(&Importer::read, &importer));
  return std::move(importer).finish();
}

}  // namespace trimtab::config
