#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/enum.h"
#include "core/notation/duration.h"

namespace trimtab::config {

BOOST_DEFINE_FIXED_ENUM_CLASS(LlmEngine, std::uint8_t, vllm, sglang)
BOOST_DEFINE_FIXED_ENUM_CLASS(LlmRole, std::uint8_t, both, prefill, decode)

/// The one query for all that the pods of an LLM server tell.
struct EngineQuery {
  LlmEngine engine;
  LlmRole role;
  std::optional<std::string> prefix;
  /// Label matchers.
  std::string selector;
  std::string selector_of_source;
  std::optional<std::string> variant_label;
  std::optional<Duration> scrape_interval;
  /// Of the cycles.
  Duration interval;

  std::string promql() const;
  /// The selector of the series that shows a pod to be there, for messages.
  std::string kv_series() const;
};

}  // namespace trimtab::config
