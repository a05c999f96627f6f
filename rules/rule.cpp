#include "rules/rule.h"

namespace trimtab::rules {

std::vector<const Query*> Rule::queries() const {
  std::vector<const Query*> all{&current};
  for (const Signal& signal : signals) {
    all.push_back(&signal.query);
  }
  return all;
}

}  // namespace trimtab::rules
