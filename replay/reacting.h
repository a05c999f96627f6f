#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "config/document/section.h"
#include "replay/llm/vllm_settings.h"
#include "replay/model/reaction.h"
#include "replay/model/recorded_load.h"

namespace trimtab::replay {

/// The workloads that a user can choose, whose signals answer to the count.
using Reacting = std::variant<Reaction, VllmReaction>;

Reacting read_reacting(config::Section section);
/// From a TOML file with the same keys. The error has every problem.
Result<Reacting> load_reacting(const std::filesystem::path& path);

const std::string& offered_query(const Reacting& model);
/// The rules with a guard that brings the offered load, if the model fits them.
Result<rules::Rules> fit_rules(const rules::Rules& all, const Reacting& model);
/// The columns of a table for which the model stands in.
std::set<std::string> columns_given_by(const Reacting& model, const rules::Rules& all);

/// Without a model, the load is the recorded one.
Models make_models(RecordedLoad::Settings settings, const std::optional<Reacting>& model);

}  // namespace trimtab::replay
