#include "daemon/daemon.h"

#include <algorithm>
#include <csignal>

#include <malloc.h>
#include <sys/resource.h>

#include "config/load.h"
#include "core/io/clock.h"
#include "core/io/file.h"
#include "core/io/log.h"
#include "core/version.h"
#include "daemon/cycle_loop.h"
#include "daemon/emptied_files.h"
#include "daemon/services.h"
#include "daemon/systemd.h"
#include "kube/auth/credentials.h"
#include "net/credentials/authorized_client.h"
#include "net/file_watch.h"

namespace trimtab::daemon {
namespace {

Result<void> check_credentials(const config::Settings& settings) {
  for (const auto& [name, source] : settings.sources) {
    if (const auto access = net::check_access(source.access); !access) {
      return fail("{}: {}", query::key_of_source(name), access.error().message);
    }
  }
  for (std::size_t index = 0; index < settings.receivers.size(); ++index) {
    if (const auto access = net::check_access(settings.receivers[index].access); !access) {
      return fail("remote_write {}: {}", index + 1, access.error().message);
    }
  }
  const auto credentials =
      settings.needs_cluster() ? kube::load_credentials(settings.kubernetes) : kube::Credentials();
  return credentials ? Result<void>() : fail("kubernetes: {}", credentials.error().message);
}

/// The usual soft limit of 1,024 is there for programs that use select().
void allow_more_descriptors() {
  constexpr rlim_t enough = 8192;
  if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < enough) {
    limit.rlim_cur = std::min(limit.rlim_max, enough);
    ::setrlimit(RLIMIT_NOFILE, &limit);
  }
}

/// Each cycle needs the memory that the last has freed, and a scrape can use it in between. Handing it back
/// to the kernel would cost a page fault for every few targets.
void keep_freed_memory() {
#ifdef __GLIBC__
  // NOLINTBEGIN(concurrency-mt-unsafe): there is no other thread yet.
  ::mallopt(M_ARENA_MAX, 1);
  ::mallopt(M_MMAP_THRESHOLD, 16 * mebibyte);
  ::mallopt(M_TRIM_THRESHOLD, 128 * mebibyte);
  // NOLINTEND(concurrency-mt-unsafe)
#endif
}

class Daemon {
 public:
  explicit Daemon(std::filesystem::path config_path)
      : config_path_(std::move(config_path)),
        signals_(loop_, {SIGTERM, SIGINT, SIGHUP}, [this](int signal) { on_signal(signal); }),
        metrics_(read_clocks().wall),
        systemd_(loop_, snapshots_),
        services_(snapshots_, metrics_),
        cycles_(loop_, snapshots_, metrics_),
        files_(
            loop_, [this] { return config::files_stamp(config_path_); }, {}, [this] { reload(); }),
        second_try_(loop_) {}

  bool run() {
    if (!load().empty()) {
      return false;
    }
    log::info("trimtab {} started with {}", version(), config_path_.string());
    systemd_.ready(true);
    loop_.run();
    return true;
  }

 private:
  /// Applies the configuration whole, or else not at all, and gives the problems that it has logged.
  std::vector<std::string> load() {
    files_.mark_seen();
    std::vector<std::string> awaited;
    config::Loaded settings = config::load(config_path_, [&](std::span<const config::SourceFile> files) {
      awaited = emptied_.look_at(files, loop_.steady_now());
    });
    if (!awaited.empty()) {
      wait_for_content(awaited);
      return {awaited.front() + " is empty, and may be being written"};
    }
    second_try_.cancel();
    if (!settings) {
      std::vector<std::string> problems;
      for (const config::Problem& problem : settings.error()) {
        log::error("{}", problems.emplace_back(problem.text()));
      }
      return problems;
    }
    log::configure(settings->log);
    if (const auto started =
            check_credentials(*settings).and_then([&] { return services_.configure(*settings); });
        !started) {
      log::configure(log_settings_.value_or(settings->log));
      log::error("{}", started.error().message);
      return {started.error().message};
    }
    log_settings_ = settings->log;
    for (const config::Problem& problem : settings->broken_queries) {
      log::warn("{}", problem.text());
    }
    for (const std::string& path : emptied_.accept()) {
      log::warn("{} is empty, and adds nothing to the configuration", path);
    }
    cycles_.configure(std::move(*settings));
    return {};
  }

  void wait_for_content(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
      log::warn(
          "{} is empty, perhaps because it is being written; if it is still empty after {}, it is loaded as "
          "it is",
          path, format_duration(EmptiedFiles::patience));
    }
    if (!second_try_.running()) {
      second_try_.start(EmptiedFiles::patience, [this] { reload(); });
    }
  }

  void reload() {
    systemd_.reloading();
    std::vector<std::string> problems = load();
    const bool loaded = problems.empty();
    snapshots_.edit_daemon_state(
        [&](render::DaemonState& state) { state.reload_problems = std::move(problems); });
    systemd_.ready(loaded);
    metrics_.record_reload(loaded);
    if (loaded) {
      log::info("reloaded {}", config_path_.string());
    } else {
      log::error("{} was refused; the last good configuration is still in use", config_path_.string());
    }
  }

  void on_signal(int signal) {
    if (signal == SIGHUP) {
      reload();
    } else {
      log::info("stopping on {}", signal == SIGTERM ? "SIGTERM" : "SIGINT");
      systemd_.stopping();
      cycles_.stop([this] { loop_.stop(); });
    }
  }

  std::filesystem::path config_path_;
  std::optional<log::Settings> log_settings_;
  net::EventLoop loop_;
  net::SignalWatch signals_;
  exporter::SnapshotStore snapshots_;
  exporter::ProcessMetrics metrics_;
  Systemd systemd_;
  Services services_;
  CycleLoop cycles_;
  net::FileWatch files_;
  EmptiedFiles emptied_;
  net::Timer second_try_;
};

}  // namespace

bool run(const std::filesystem::path& config_path) {
  // A closed connection or log pipe is an error to handle, not a reason to die.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  allow_more_descriptors();
  keep_freed_memory();
  return Daemon(config_path).run();
}

}  // namespace trimtab::daemon
