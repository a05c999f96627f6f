#include "net/program.h"

#include <algorithm>
#include <csignal>
#include <optional>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/io/file.h"
#include "core/text.h"

namespace trimtab::net {
namespace {

constexpr Duration exit_poll_period(10);
constexpr std::size_t largest_output = mebibyte;

/// A file in memory. Unlike a pipe it never makes its writer wait, so nothing has to drain it.
class Capture {
 public:
  Capture() = default;
  ~Capture() { ::close(descriptor_); }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  int descriptor() const { return descriptor_; }
  std::size_t size() const {
    struct stat status{};
    return ::fstat(descriptor_, &status) == 0 ? static_cast<std::size_t>(status.st_size) : 0;
  }
  std::string text() const {
    std::string text(std::min(size(), largest_output), '\0');
    text.resize(
        static_cast<std::size_t>(std::max<ssize_t>(::pread(descriptor_, text.data(), text.size(), 0), 0)));
    return text;
  }

 private:
  int descriptor_ = ::memfd_create("output", MFD_CLOEXEC);
};

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  std::ranges::transform(texts, std::back_inserter(pointers), [](std::string& text) { return text.data(); });
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> with_own_environment(const std::vector<std::string>& added) {
  std::vector<std::string> all = added;
  for (char** own = environ; *own != nullptr; ++own) {
    const std::string_view entry = *own;
    const std::string_view name = entry.substr(0, entry.find('=') + 1);
    if (std::ranges::none_of(added, [&](const std::string& other) { return other.starts_with(name); })) {
      all.emplace_back(entry);
    }
  }
  return all;
}

}  // namespace

class Program::Child {
 public:
  Child() = default;
  ~Child() {
    if (id_ > 0) {
      ::kill(-id_, SIGKILL);
      ::waitpid(id_, nullptr, 0);
    }
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// In a group of its own, with none of this process's sockets. Gives an `errno`, or 0.
  int start(Command command) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output_.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, errors_.descriptor(), STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    std::vector<std::string> environment = with_own_environment(command.environment);
    pid_t id = 0;
    const int error = ::posix_spawnp(&id, command.words.front().c_str(), &files, &attributes,
                                     pointers_to(command.words).data(), pointers_to(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    id_ = error == 0 ? id : 0;
    return error;
  }

  /// None while it is running.
  std::optional<Result<std::string>> result() {
    int status = 0;
    const bool running = ::waitpid(id_, &status, WNOHANG) == 0;
    id_ = running ? id_ : 0;
    if (output_.size() + errors_.size() > largest_output) {
      return fail("it printed more than 1 MiB");
    }
    if (running) {
      return std::nullopt;
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0) {
      return output_.text();
    }
    return fail("it ended with {} {}: {}", WIFEXITED(status) ? "status" : "signal",
                WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), printable(trim(errors_.text())));
  }

 private:
  pid_t id_ = 0;
  Capture output_;
  Capture errors_;
};

Program::Program(EventLoop& loop, const Command& command, Duration timeout, Callback on_done)
    : child_(std::make_unique<Child>()), on_done_(std::move(on_done)), poll_(loop), deadline_(loop) {
  if (const int error = child_->start(command); error != 0) {
    deadline_.start(Duration::zero(), [this, error] {
      finish(fail("it cannot be run: {}", std::generic_category().message(error)));
    });
    return;
  }
  deadline_.start(timeout,
                  [this, timeout] { finish(fail("it did not end within {}", format_duration(timeout))); });
  poll_.start(exit_poll_period, [this] { poll(); });
}

Program::~Program() = default;

void Program::poll() {
  if (const auto result = child_->result()) {
    finish(*result);
  } else {
    poll_.start(exit_poll_period, [this] { poll(); });
  }
}

void Program::finish(const Result<std::string>& result) {
  poll_.cancel();
  deadline_.cancel();
  child_.reset();
  const Callback on_done = std::move(on_done_);
  on_done(result);
}

}  // namespace trimtab::net
