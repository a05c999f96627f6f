#include "replay/reacting.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <vector>

#include "config/document/toml.h"
#include "core/io/file.h"
#include "core/text.h"
#include "replay/llm/vllm_file.h"
#include "replay/llm/vllm_pool.h"
#include "replay/model/reacting_workload.h"
#include "replay/model/reaction_file.h"

namespace trimtab::replay {

Reacting read_reacting(config::Section section) {
  return section.has("vllm") ? Reacting(read_vllm_reaction(section)) : Reacting(read_reaction(section));
}

Result<Reacting> load_reacting(const std::filesystem::path& path) {
  const auto document = read_file(path).and_then([&](std::string&& text) {
    return config::parse_toml({path.string(), std::move(text)}).map_error([](const config::Problem& problem) {
      return Error{problem.text()};
    });
  });
  if (!document) {
    return forward_error(document);
  }
  config::Problems problems;
  Reacting model = read_reacting(config::Section({&*document, 1}, config::Place(path.string()), problems));
  std::vector<std::string> texts;
  std::ranges::transform(problems, std::back_inserter(texts), &config::Problem::text);
  return texts.empty() ? Result<Reacting>(std::move(model)) : fail("{}", join(texts, "; "));
}

const std::string& offered_query(const Reacting& model) {
  return std::visit([](const auto& reaction) -> const std::string& { return reaction.offered; }, model);
}

Result<rules::Rules> fit_rules(const rules::Rules& all, const Reacting& model) {
  return std::visit([&](const auto& reaction) { return with_offered_load(all, reaction); }, model);
}

std::set<std::string> columns_given_by(const Reacting& model, const rules::Rules& all) {
  return std::visit([&](const auto& reaction) { return simulated_columns(all, reaction); }, model);
}

Models make_models(RecordedLoad::Settings settings, const std::optional<Reacting>& model) {
  Models models{RecordedLoad::maker(settings)};
  if (const auto* service = model ? std::get_if<Reaction>(&*model) : nullptr) {
    models.of_target = [settings, reaction = *service] {
      return std::make_unique<ReactingWorkload>(settings, reaction);
    };
  } else if (model) {
    models.of_pool = [settings, reaction = std::get<VllmReaction>(*model)](const rules::Pool& pool) {
      return std::make_unique<VllmPool>(pool, settings, reaction);
    };
  }
  return models;
}

}  // namespace trimtab::replay
