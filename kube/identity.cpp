#include "kube/identity.h"

#include <array>
#include <random>

#include <fmt/core.h>
#include <unistd.h>

#include "core/text.h"

namespace trimtab::kube {

std::string host_name() {
  std::array<char, 65> host{};
  ::gethostname(host.data(), host.size() - 1);
  return printable(host.data());
}

const std::string& instance_name() {
  static const std::string name = fmt::format("{}_{:08x}", host_name(), std::random_device()());
  return name;
}

}  // namespace trimtab::kube
