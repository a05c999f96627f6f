// Preloaded into the daemon, for two things that a test cannot do to the machine itself.

#include <ctime>
#include <string_view>

#include <dlfcn.h>
#include <netdb.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved ones.

/// The lookup of a name under `.invalid` never ends.
extern "C" int getaddrinfo(const char* name, const char* service, const addrinfo* hints, addrinfo** found) {
  while (name != nullptr && std::string_view(name).ends_with(".invalid")) {
    ::pause();
  }
  return reinterpret_cast<decltype(&getaddrinfo)>(::dlsym(RTLD_NEXT, "getaddrinfo"))(name, service, hints,
                                                                                     found);
}

/// The wall clock is ahead by the time of modification of the file `clock_offset`, if there is one.
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(::syscall(SYS_clock_gettime, clock, time));
  if (struct stat file{}; clock == CLOCK_REALTIME && ::stat("clock_offset", &file) == 0) {
    time->tv_sec += file.st_mtim.tv_sec;
  }
  return result;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
