#include "kube/identity.h"

#include <array>
#include <random>

#include <fmt/core.h>
#include <unistd.h>

#include "core/text.h"

namespace trimtab::kube {

const std::string& instance_name() {
  static const std::string name = [] {
    std::array<char, 65> host{};
    ::gethostname(host.data(), host.size() - 1);
    return fmt::format("{}_{:08x}", printable(host.data()), std::random_device()());
  }();
  return name;
}

}  // namespace trimtab::kube
