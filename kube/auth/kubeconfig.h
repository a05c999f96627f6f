#pragma once

#include <filesystem>

#include "kube/auth/credentials.h"

namespace trimtab::kube {

/// The credentials of a kubeconfig's current context, with every file that it names read in.
Result<Credentials> load_kubeconfig(const std::filesystem::path& path);

}  // namespace trimtab::kube
