#pragma once

#include <span>
#include <string>

#include "config/back_ends/issuer.h"

namespace trimtab::config {

/// The keys that a source and a remote write share: headers, credentials, TLS and the proxy.
net::Access read_access(Section& section, std::span<const std::string> urls, Purpose purpose);

/// Refuses a name that is Trimtab's to set.
Result<std::string> parse_header_name(std::string_view name);

}  // namespace trimtab::config
