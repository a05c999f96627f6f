#pragma once

#include <string>
#include <vector>

#include "config/import/fields.h"

namespace trimtab::config {

/// A Prometheus that some object names, without any secret.
struct Server {
  std::string url = "http://localhost:9090";
  Labels headers;
  Labels parameters;
  bool skips_verification = false;

  bool operator==(const Server&) const = default;
};

/// Leaves out the credentials and the query string, with a note. It gives the default for what is no URL.
std::string import_url(std::string_view written, Draft& noted);

/// From the metadata of KEDA's Prometheus trigger.
Server import_server(const Fields& metadata, Draft& signal);

/// The distinct servers of an import. The first is the default source.
class Servers {
 public:
  /// Empty for the first.
  std::string name_of(const Server& server);
  /// `prometheus`, and `source` if there are several.
  void write_to(Draft& file) const;
  /// A sentence for each, for the administrator who has to list them.
  std::vector<std::string> describe() const;

 private:
  static std::string name_at(std::size_t index);

  std::vector<Server> all_;
};

}  // namespace trimtab::config
