#pragma once

#include "test/promises/recording.h"
#include "test/promises/story.h"

namespace trimtab::promises {

Recording play(const Story& story);

}  // namespace trimtab::promises
