#include <exception>
#include <iostream>
#include <string>

#include <CLI/CLI.hpp>

#include "core/version.h"
#include "daemon/commands.h"
#include "daemon/console.h"

namespace {

using namespace trimtab::daemon;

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

  void add_config(CLI::App& command) {
    command.add_option("-c,--config", config_, "A TOML file, or a folder of them")
        ->type_name("PATH")
        ->required();
  }

  void add_run() {
    add_config(add_command("run", "Run the daemon; it reloads on SIGHUP and when the files change",
                           [this] { return run(config_); }));
  }

  void add_check() {
    CLI::App& command =
        add_command("check", "Validate a configuration", [this] { return check(config_, live_); });
    add_config(command);
    command.add_flag("--live", live_, "Also run each query once, and show what would be decided");
  }

  void add_inquiries() {
    CLI::App& list =
        add_command("status", "List the targets of a running daemon", [this] { return status(inquiry_); });
    CLI::App& one = add_command("explain", "Show how a running daemon came to one target's count",
                                [this] { return explain(inquiry_, target_); });
    one.add_option("target", target_, "The target")->type_name("NAMESPACE/NAME")->required();
    for (CLI::App* command : {&list, &one}) {
      command->add_option("--url", inquiry_.url, "The daemon's server.listen")
          ->type_name("URL")
          ->capture_default_str();
      command->add_option("--format", inquiry_.format, "For a person, or for a program")
          ->check(CLI::IsMember({"table", "json"}))
          ->capture_default_str();
    }
  }

  void add_manifests() {
    CLI::App& command = add_command("manifests", "Print the YAML that applies the decisions",
                                    [this] { return hpa_manifests(config_); });
    add_config(command);
    command.add_option("--for", consumer_, "What reads the decisions")
        ->required()
        ->check(CLI::IsMember({"hpa"}));
  }

  CLI::App app_{"Trimtab turns Prometheus queries into replica counts that are safe to act on.", "trimtab"};
  std::string config_;
  std::string consumer_;
  Inquiry inquiry_;
  std::string target_;
  bool live_ = false;
  Exit exit_ = Exit::success;
};

}  // namespace

int main(int argc, char** argv) {
  try {
    const Exit result = CommandLine().execute(argc, argv);
    if (std::cout.flush()) {
      return static_cast<int>(result);
    }
    complain("cannot write to standard output");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return static_cast<int>(Exit::failure);
}
