#pragma once

#include <string>
#include <vector>

#include "config/document/files.h"
#include "config/document/problem.h"
#include "config/document/value.h"
#include "config/import/output.h"

/// Makes Autoscalers, or a configuration, of ScaledObjects, HPAs and the rules of prometheus-adapter.
namespace trimtab::config {

struct ImportInput {
  std::vector<Value> documents;
  /// What could not be read.
  std::vector<Problem> problems;

  /// A document that is no YAML leaves the file's others usable.
  void add_yaml(const SourceFile& file);
};

struct ImportOptions {
  ImportFormat format = ImportFormat::yaml;
  /// For objects that name none. If it is empty, neither do their Autoscalers.
  std::string default_namespace;
};

struct Import {
  std::string text;
  /// A line for each comment in the text, and a last one with the counts.
  std::vector<std::string> summary;
  /// There is a result, and no object has been refused.
  bool is_whole = true;
};

Import import_objects(const ImportInput& input, const ImportOptions& options);

}  // namespace trimtab::config
