#pragma once

#include "config/document/section.h"
#include "replay/llm/vllm_settings.h"

namespace trimtab::replay {

/// From a model's table that has `vllm`.
VllmReaction read_vllm_reaction(config::Section section);

}  // namespace trimtab::replay
