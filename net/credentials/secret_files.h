#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "net/client/http_client.h"
#include "net/credentials/access.h"

/// Each error starts with the path, and has nothing of the content.
namespace trimtab::net {

/// One word, fit to stand in a header.
Result<std::string> read_token_file(const std::filesystem::path& path);
/// One line, without the blanks around it.
Result<std::string> read_line_file(const std::filesystem::path& path);
Result<std::shared_ptr<const ClientTls>> read_tls_files(const TlsFiles& files);

}  // namespace trimtab::net
