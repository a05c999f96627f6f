#include "config/autoscalers/files.h"

#include <algorithm>
#include <set>

#include "config/autoscalers/claims.h"
#include "config/autoscalers/spec.h"
#include "config/document/yaml.h"
#include "config/schema/budget.h"
#include "core/io/file.h"
#include "core/names.h"
#include "core/text.h"
#include "kube/auth/credentials.h"
#include "rules/target/annotations.h"

namespace trimtab::config {
namespace {

void gather_texts(const Value& value, std::string_view key, std::set<std::string>& texts) {
  if (const auto* elements = value.as<Array>()) {
    std::ranges::for_each(*elements, [&](const Value& element) { gather_texts(element, key, texts); });
  } else if (const auto* table = value.as<Table>()) {
    texts.insert(text_at(value, {key}));
    std::ranges::for_each(table->members(),
                          [&](const Member& member) { gather_texts(member.value, key, texts); });
  }
}

/// What a team's own check can assume of an operator whose file it does not have.
Settings lenient_settings(const std::vector<const Value*>& objects) {
  Settings settings{
      .kubernetes = kube::users_cluster(),
      .autoscalers = AutoscalerTerms{.most_replicas = most_replicas, .per_namespace = SIZE_MAX}};
  std::set<std::string> sources{""};
  std::set<std::string> budgets;
  for (const Value* object : objects) {
    gather_texts(*object, "source", sources);
    budgets.insert(text_at(*object, {"spec", "budget"}));
  }
  for (const std::string& name : sources) {
    settings.sources[name].urls = {"http://localhost:9090"};
    settings.autoscalers->sources[name] = name;
  }
  for (const std::string& name : budgets) {
    settings.autoscalers->grants.push_back(
        {{}, {name, most_replicas * rules::one_accelerator}, highest_priority});
  }
  return settings;
}

Labels metadata_in(const Value& object, std::string_view part, std::string_view prefix = "") {
  Labels pairs;
  const Value* all = member_at(object, {"metadata", part});
  for (const Member& member :
       all != nullptr && all->is<Table>() ? all->as<Table>()->members() : std::vector<Member>()) {
    if (member.key.starts_with(prefix)) {
      pairs.emplace(member.key, text_at(*all, {member.key}));
    }
  }
  return pairs;
}

/// Takes objects in as the daemon would, with the first for the oldest.
class FileRoster {
 public:
  FileRoster(const Settings& settings, Problems& problems)
      : settings_(settings), file_(settings.rules), problems_(problems) {}

  void add(const Value& object) {
    const std::string name_space = text_at(object, {"metadata", "namespace"});
    const TargetId id{name_space.empty() ? "default" : name_space, text_at(object, {"metadata", "name"})};
    const Value* spec = member_at(object, {"spec"});
    const std::string api_version = fmt::format("{}/{}", autoscaler_group, autoscaler_version);
    if (spec == nullptr || id.name.empty() || text_at(object, {"apiVersion"}) != api_version) {
      problems_.insert(
          {object.place,
           fmt::format("an Autoscaler needs `apiVersion: {}`, `metadata.name` and `spec`", api_version)});
    } else if (auto rule = read_autoscaler(
                   {id, *spec, metadata_in(object, "annotations", rules::annotation_prefix)}, settings_);
               !rule) {
      problems_.merge(rule.error());
    } else if (const auto refusal =
                   obstacle_to(*rule->as<rules::NamedTarget>(), metadata_in(object, "labels"))) {
      problems_.insert({object.place, *refusal});
    } else {
      rule->origin = object.place.reference();
      rule->position += rules_.size();
      rules_.push_back(std::move(*rule));
    }
  }

  const rules::Rules& rules() const { return rules_; }

 private:
  std::optional<std::string> obstacle_to(const rules::NamedTarget& target, const Labels& labels) {
    Team& team = teams_[target.id.name_space];
    const AutoscalerTerms& terms = *settings_.autoscalers;
    if (!terms.scope.namespaces.empty() &&
        std::ranges::count(terms.scope.namespaces, target.id.name_space) == 0) {
      return fmt::format("the namespace {} is not among `autoscalers.namespaces`", target.id.name_space);
    }
    if (!Selector::parse(terms.scope.selector)->matches(labels)) {
      return fmt::format("its labels do not match `autoscalers.selector`, which is {}",
                         quote(terms.scope.selector));
    }
    if (const auto read = rules::read_annotations({}, target.policy, "", {}); !read.problems.empty()) {
      return join(read.problems, "; ");
    }
    if (!team.names.insert(target.id.name).second) {
      return "there is another Autoscaler named " + target.id.path();
    }
    if (team.names.size() > terms.per_namespace) {
      return fmt::format("the administrator allows {} in a namespace",
                         count_of(terms.per_namespace, "Autoscaler"));
    }
    std::optional<Refusal> refusal = file_.contest(target, true, [](auto&&...) { return false; });
    refusal = refusal ? refusal : team.claims.take_in(target, file_);
    return refusal ? std::optional(refusal->message) : std::nullopt;
  }

  struct Team {
    std::set<std::string> names;
    TeamClaims claims;
  };

  const Settings& settings_;
  FileClaims file_;
  Problems& problems_;
  std::map<std::string, Team> teams_;
  rules::Rules rules_;
};

}  // namespace

bool is_yaml(const std::filesystem::path& path) {
  const std::string ending = lower_case(path.extension().string());
  return ending == ".yaml" || ending == ".yml" || path == "-";
}

Result<SourceFile> read_yaml_file(const std::filesystem::path& path) {
  return read_stream(path == "-" ? "/dev/stdin" : path, 16 * mebibyte).map([&](std::string&& content) {
    return SourceFile{path == "-" ? "standard input" : path.string(), std::move(content)};
  });
}

Loaded with_autoscalers(std::optional<Settings> settings, std::span<const SourceFile> files) {
  Problems problems;
  std::vector<Value> documents;
  for (const SourceFile& file : files) {
    if (auto parsed = parse_yaml(file)) {
      std::ranges::move(*parsed, std::back_inserter(documents));
    } else {
      problems.insert(parsed.error());
    }
  }
  std::vector<const Value*> objects = objects_in(documents);
  std::erase_if(objects, [](const Value* object) { return text_at(*object, {"kind"}) != autoscaler_kind; });
  if (objects.empty() && problems.empty()) {
    problems.insert(
        {Place(files.front().path),
         "there is no Autoscaler in it; `trimtab import` makes them from ScaledObjects and HPAs"});
  }
  settings = settings ? std::move(settings) : lenient_settings(objects);
  if (!settings->autoscalers) {
    return tl::unexpected(
        Problems{{.message = "the YAML has Autoscalers, but the TOML configuration does not enable them; add "
                             "the empty tables [kubernetes] and [autoscalers] to it"}});
  }
  FileRoster roster(*settings, problems);
  std::ranges::for_each(objects, [&](const Value* object) { roster.add(*object); });
  if (!problems.empty()) {
    return tl::unexpected(std::move(problems));
  }
  std::ranges::copy(roster.rules(), std::back_inserter(settings->rules));
  return std::move(*settings);
}

Loaded load_with_autoscalers(std::span<const std::filesystem::path> paths) {
  std::optional<Settings> settings;
  std::vector<SourceFile> files;
  for (const std::filesystem::path& path : paths) {
    if (is_yaml(path)) {
      auto file = read_yaml_file(path);
      if (!file) {
        return tl::unexpected(Problems{{.message = file.error().message}});
      }
      files.push_back(std::move(*file));
    } else if (settings) {
      return tl::unexpected(
          Problems{{Place(path.string()), "beside YAML files, there can be one TOML file or folder"}});
    } else if (Loaded loaded = load(path)) {
      settings = std::move(*loaded);
    } else {
      return loaded;
    }
  }
  return files.empty() && settings ? std::move(*settings) : with_autoscalers(std::move(settings), files);
}

}  // namespace trimtab::config
