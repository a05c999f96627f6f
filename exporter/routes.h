#pragma once

#include <optional>
#include <string_view>

#include "exporter/board.h"
#include "exporter/process_metrics.h"
#include "net/http_message.h"

namespace trimtab::exporter {

/// Answers a request to `server.listen`.
net::Response route(const net::Request& request, const Board& board, const ProcessMetrics& metrics,
                    Instant now);

/// The answer to a probe, if `path` is one. Both ports have them.
std::optional<net::Response> probe(std::string_view path, const Board& board, Instant now);

}  // namespace trimtab::exporter
