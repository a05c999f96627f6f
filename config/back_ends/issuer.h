#pragma once

#include <cstdint>

#include "config/document/section.h"
#include "net/credentials/access.h"

namespace trimtab::config {

/// The clouds grant the two under different scopes.
enum class Purpose : std::uint8_t { query, write };

net::TlsFiles read_tls(Section section);

net::SigV4 read_sigv4(Section section);
net::GoogleIam read_google_iam(Section section, Purpose purpose);
net::AzureAd read_azuread(Section section, Purpose purpose);
net::OAuth2 read_oauth2(Section section);

}  // namespace trimtab::config
