#pragma once

#include <rapidcheck.h>

#include "test/promises/story.h"

namespace trimtab::promises {

/// It shrinks towards fewer and shorter episodes, in which less happens.
rc::Gen<Story> any_story(Kind kind);

}  // namespace trimtab::promises
