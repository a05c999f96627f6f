#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trimtab::cli {

enum class Exit : std::uint8_t { success = 0, failure = 1, usage = 2 };

/// At most one TOML file or folder, and any number of YAML files with Autoscalers.
using ConfigPaths = std::vector<std::filesystem::path>;

Exit check(const ConfigPaths& paths, bool live);

struct ManifestFlags {
  /// `hpa`, `keda`, `prometheus-adapter` or `crd`.
  std::string consumer;
  /// For KEDA. Empty unless it was given.
  std::string url;
};

inline constexpr std::string_view chart_url = "http://trimtab.trimtab.svc:9789";

Exit manifests(const ConfigPaths& paths, const ManifestFlags& flags);

/// How to ask a running daemon.
struct Inquiry {
  std::string url = "http://127.0.0.1:9789";
  /// `table` or `json`.
  std::string format = "table";
};

Exit status(const Inquiry& inquiry);

/// As written on the command line.
struct PastTime {
  /// Without one, a running daemon is asked.
  std::optional<std::string> at;
  std::string timezone = "UTC";
};

/// `target` is `NAMESPACE/NAME`, or a name in the namespace `default`.
Exit explain(const Inquiry& inquiry, std::string_view target, const PastTime& past, const ConfigPaths& paths);

/// As written on the command line. What was not given is empty.
struct RecordingFlags {
  std::string csv;
  std::string from;
  std::string to = "now";
  std::string timezone = "UTC";
  std::string target;

  std::string startup = "1m";
  double utilization = 1;
  std::string report;
};

struct ReplayFlags : RecordingFlags {
  std::optional<int> start;
  std::string warm_up = "0s";
  /// `table`, `csv` or `json`.
  std::string format = "table";
  std::string model;
};

Exit replay_policy(const ConfigPaths& paths, const ReplayFlags& flags);

struct TuneFlags : RecordingFlags {
  /// A percentage.
  std::string unserved;
  /// `toml` or `yaml`.
  std::string format = "toml";
};

Exit tune_policy(const ConfigPaths& paths, const TuneFlags& flags);

Exit test_rules(const std::vector<std::string>& files);

struct ImportFlags {
  std::vector<std::string> files;
  bool from_cluster = false;
  /// `yaml` or `toml`.
  std::string format = "yaml";
  std::string name_space;
  std::string kubeconfig;
};
Exit import_objects(const ImportFlags& flags);

/// What was not given is empty.
struct FreezeFlags {
  /// The one that is frozen.
  std::string name_space;
  std::string lease_namespace;
  std::string kubeconfig;
  std::string config;
};
Exit freeze(const FreezeFlags& flags, std::string_view length);
Exit thaw(const FreezeFlags& flags);

}  // namespace trimtab::cli
