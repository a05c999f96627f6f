#include "query/double_scrapes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

namespace trimtab::query {
namespace {

/// What Prometheus, its operator and Thanos tell scrapes apart by.
constexpr std::array<std::string_view, 5> scrape_labels{"job", "service", "prometheus", "prometheus_replica",
                                                        "replica"};

using Scrape = std::array<std::string_view, scrape_labels.size()>;
/// Its namespace and name.
using PodName = std::pair<std::string_view, std::string_view>;

Scrape scrape_of(const InstantVector::Series& series) {
  Scrape scrape;
  std::ranges::transform(scrape_labels, scrape.begin(),
                         [&](std::string_view label) { return series.label(label); });
  return scrape;
}

bool has_several_scrapes(const InstantVector& vector) {
  for (std::size_t index = 1; index < vector.size(); ++index) {
    if (scrape_of(vector[index]) != scrape_of(vector[0])) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<bool> doubled_series(const InstantVector& vector, std::string_view pod_label) {
  if (!has_several_scrapes(vector)) {
    return {};
  }
  const auto pod_of = [&](std::size_t index) {
    return PodName(vector[index].label("namespace"), vector[index].label(pod_label));
  };
  std::map<PodName, std::map<Scrape, double>> sums;
  for (std::size_t index = 0; index < vector.size(); ++index) {
    sums[pod_of(index)][scrape_of(vector[index])] +=
        std::isnan(vector[index].value) ? -1 : vector[index].value;
  }
  std::vector<bool> doubled(vector.size());
  for (std::size_t index = 0; index < vector.size(); ++index) {
    if (const PodName pod = pod_of(index); !pod.second.empty()) {
      const auto highest =
          std::ranges::max_element(sums.at(pod), {}, [](const auto& sum) { return sum.second; });
      doubled[index] = highest->first != scrape_of(vector[index]);
    }
  }
  return doubled;
}

}  // namespace trimtab::query
