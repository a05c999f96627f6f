#include <exception>
#include <iostream>
#include <string>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/console.h"
#include "core/io/log.h"
#include "core/replicas.h"
#include "core/version.h"
#include "daemon/daemon.h"

namespace {

using namespace trimtab::cli;

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "trimtab " + std::string(trimtab::version()));
    app_.require_subcommand(0, 1);
    app_.footer("Exit status: 0, 1 for a failure or a bad file, 2 for a bad command line.");
    add_run();
    add_check();
    add_inquiries();
    add_manifests();
    add_replay();
    add_tune();
    add_test();
    add_import();
    add_freezes();
  }

  Exit execute(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? Exit::success : Exit::usage;
    }
    if (app_.get_subcommands().empty()) {
      std::cerr << app_.help();
      return Exit::usage;
    }
    return exit_;
  }

 private:
  CLI::App& add_command(const std::string& name, const std::string& description,
                        std::function<Exit()> command) {
    return *app_.add_subcommand(name, description)->callback([this, command = std::move(command)] {
      exit_ = command();
    });
  }

  CLI::Option* add_config(CLI::App& command) {
    return command
        .add_option("-c,--config", configs_,
                    "A TOML file, a folder of them, or Autoscalers as YAML; may be repeated")
        ->type_name("PATH")
        ->required();
  }

  void add_run() {
    add_command("run", "Run the daemon; it reloads on SIGHUP and when the files change",
                [this] { return trimtab::daemon::run(config_) ? Exit::success : Exit::failure; })
        .add_option("-c,--config", config_, "A TOML file, or a folder of them")
        ->type_name("PATH")
        ->required();
  }

  void add_check() {
    CLI::App& command =
        add_command("check", "Validate a configuration", [this] { return check(configs_, live_); });
    add_config(command);
    command.add_flag("--live", live_, "Also run each query once, and show what would be decided");
  }

  void add_inquiries() {
    CLI::App& list =
        add_command("status", "List the targets of a running daemon", [this] { return status(inquiry_); });
    CLI::App& one = add_command("explain", "Show how a daemon came to one target's count, now or in the past",
                                [this] { return explain(inquiry_, target_, past_, configs_); });
    one.add_option("target", target_, "The target")->type_name("NAMESPACE/NAME")->required();
    for (CLI::App* command : {&list, &one}) {
      command->add_option("--url", inquiry_.url, "The daemon's address, as set in server.listen")
          ->type_name("URL")
          ->capture_default_str();
      command->add_option("--format", inquiry_.format, "The output format")
          ->check(CLI::IsMember({"table", "json"}))
          ->capture_default_str();
    }
    add_past_time(one);
  }

  void add_past_time(CLI::App& command) {
    CLI::Option* at = add_value(command, "--at", past_.at, "TIME",
                                "Ask Prometheus about a past time, such as 2026-01-02T03:04:05Z or now-8h")
                          ->excludes("--url");
    // Each --config takes one path, so that the target may follow it.
    at->needs(add_config(command)->required(false)->allow_extra_args(false)->needs(at));
    add_value(command, "--timezone", past_.timezone, "ZONE", "For a time that names none")->needs(at);
  }

  void add_manifests() {
    CLI::App& command = add_command("manifests", "Print the YAML that applies the decisions",
                                    [this] { return manifests(configs_, manifests_); });
    add_config(command)->required(false);
    command
        .add_option("--for", manifests_.consumer, "What reads the decisions; or crd, which needs no --config")
        ->required()
        ->check(CLI::IsMember({"hpa", "keda", "prometheus-adapter", "crd"}));
    command.add_option("--url", manifests_.url, "Where KEDA finds the daemon")
        ->type_name("URL")
        ->default_str(std::string(chart_url));
  }

  static CLI::Option* add_value(CLI::App& command, const char* flag, auto& value, const char* type,
                                const char* description) {
    return command.add_option(flag, value, description)->type_name(type)->capture_default_str();
  }

  void add_recording(CLI::App& command, trimtab::cli::RecordingFlags& flags) {
    add_config(command);
    auto* csv = add_value(command, "--csv", flags.csv, "FILE",
                          "The data: a time column, and a column for each signal");
    add_value(command, "--from", flags.from, "TIME",
              "Read Prometheus instead, starting at a time such as 2026-01-02T03:04:05Z or now-7d")
        ->excludes(csv);
    add_value(command, "--to", flags.to, "TIME", "The end of the period that --from starts")->excludes(csv);
    add_value(command, "--timezone", flags.timezone, "ZONE", "The time zone of times that do not name one");
    add_value(command, "--target", flags.target, "[NAMESPACE/]NAME", "Only this target");
    add_value(command, "--startup", flags.startup, "DURATION", "How long a replica takes to become ready");
    add_value(command, "--utilization", flags.utilization, "SHARE",
              "per_replica as a fraction of a replica's full capacity");
    add_value(command, "--report", flags.report, "FILE", "Also write a chart, as one HTML file");
  }

  void add_replay() {
    CLI::App& command =
        add_command("replay", "Show what a configuration would have done, beside the stock HPA",
                    [this] { return replay_policy(configs_, replay_); });
    add_recording(command, replay_);
    add_value(command, "--start", replay_.start, "N", "The replicas to start with")
        ->check(CLI::Range(0, trimtab::most_replicas));
    add_value(command, "--warm-up", replay_.warm_up, "DURATION",
              "How long to run at the start before scoring begins");
    add_value(command, "--model", replay_.model, "FILE",
              "A model of a workload whose signals react to the replica count");
    add_value(command, "--format", replay_.format, "TEXT",
              "A summary (table), a row for each cycle (csv), or everything (json)")
        ->check(CLI::IsMember({"table", "csv", "json"}));
  }

  void add_tune() {
    CLI::App& command = add_command("tune", "Find the cheapest settings that serve enough of a past load",
                                    [this] { return tune_policy(configs_, tune_); });
    add_recording(command, tune_);
    add_value(command, "--unserved", tune_.unserved, "PERCENT",
              "How much of the demand may go unserved, as 0.1%")
        ->required();
    add_value(command, "--format", tune_.format, "TEXT",
              "Print the settings for a [[target]] (toml), or for an Autoscaler (yaml)")
        ->check(CLI::IsMember({"toml", "yaml"}));
  }

  void add_test() {
    add_command("test", "Run unit tests of a configuration's rules", [this] { return test_rules(files_); })
        .add_option("file", files_, "TOML files of cases")
        ->type_name("FILE")
        ->required();
  }

  static void add_kubeconfig(CLI::App& command, std::string& path) {
    command
        .add_option("--kubeconfig", path, "The kubeconfig to use instead of $KUBECONFIG or ~/.kube/config")
        ->type_name("FILE");
  }

  void add_import() {
    CLI::App& command = add_command("import", "Translate ScaledObjects, HPAs and prometheus-adapter rules",
                                    [this] { return import_objects(import_); });
    command.add_option("file", import_.files, "YAML files; - or none is standard input")->type_name("FILE");
    command.add_flag("--cluster", import_.from_cluster, "Read the objects of a cluster");
    command
        .add_option("--format", import_.format, "Print Autoscalers (yaml), or a whole configuration (toml)")
        ->check(CLI::IsMember({"yaml", "toml"}))
        ->capture_default_str();
    command
        .add_option("-n,--namespace", import_.name_space,
                    "The namespace of objects that name none; with --cluster, the only namespace to read")
        ->type_name("NAME");
    add_kubeconfig(command, import_.kubeconfig);
  }

  void add_freezes() {
    CLI::App& begin = add_command("freeze", "Allow no scale-down for a while",
                                  [this] { return freeze(freeze_, freeze_length_); });
    CLI::App& end = add_command("thaw", "End a freeze early", [this] { return thaw(freeze_); });
    begin.add_option("--for", freeze_length_, "How long it lasts, up to 30d")
        ->type_name("DURATION")
        ->required();
    for (CLI::App* command : {&begin, &end}) {
      command->add_option("-n,--namespace", freeze_.name_space, "Only for the targets of this namespace")
          ->type_name("NAME");
      command
          ->add_option("--lease-namespace", freeze_.lease_namespace,
                       "The namespace of Trimtab's Leases; by default all namespaces are searched")
          ->type_name("NAME");
      command
          ->add_option("-c,--config", freeze_.config,
                       "Take the Leases' namespace and the kubeconfig from a daemon's configuration")
          ->type_name("PATH");
      add_kubeconfig(*command, freeze_.kubeconfig);
    }
  }

  CLI::App app_{"Trimtab turns Prometheus queries into replica counts that are safe to act on.", "trimtab"};
  std::string config_;
  ConfigPaths configs_;
  ImportFlags import_;
  FreezeFlags freeze_;
  std::string freeze_length_;
  ManifestFlags manifests_;
  Inquiry inquiry_;
  std::string target_;
  PastTime past_;
  ReplayFlags replay_;
  TuneFlags tune_;
  std::vector<std::string> files_;
  bool live_ = false;
  Exit exit_ = Exit::success;
};

}  // namespace

int main(int argc, char** argv) {
  try {
    const Exit result = CommandLine().execute(argc, argv);
    trimtab::log::flush();
    if (std::cout.flush()) {
      return static_cast<int>(result);
    }
    complain("cannot write to standard output");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return static_cast<int>(Exit::failure);
}
