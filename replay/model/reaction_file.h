#pragma once

#include "config/document/section.h"
#include "replay/model/reaction.h"

namespace trimtab::replay {

Reaction read_reaction(config::Section section);

}  // namespace trimtab::replay
