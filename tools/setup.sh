# shellcheck shell=bash disable=SC2034
# What ./dev needs, and how it gets it. Libraries and tools are installed with apt. Servers are unpacked
# into .tools/ instead, because installing their packages would start them as system services.

on_debian_12() { grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; }

# Debian 12's default Boost is too old, and has 1.81 beside it.
boost=
if on_debian_12; then
  boost=1.81
fi

build_packages=(
  g++ cmake ninja-build ccache pkg-config ca-certificates
  "libboost$boost-dev" "libboost-json$boost-dev" libcli11-dev libcurl4-openssl-dev libexpected-dev libfmt-dev
  libsimdjson-dev libspdlog-dev libssl-dev libtomlplusplus-dev libyaml-cpp-dev prometheus-cpp-dev zlib1g-dev
  libcctz-dev tzdata libcsv-dev libjs-dygraphs libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev
  libprotozero-dev libpugixml-dev libsnappy-dev
)
package_packages=(dpkg-dev file)
image_packages=(buildah uidmap)
rig_packages=(python3 openssl)
test_packages=(python3-pytest python3-pytest-xdist python3-yaml python3-selenium chromium chromium-driver
  fonts-dejavu-core systemd man-db procps curl jq clang-tidy-22)
sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19)
lint_packages=(clang-format-19 clang-tidy-22 shellcheck black flake8 mypy node-typescript eslint)

tools=$PWD/.tools
kubernetes_version=1.34
helm_version=3.19

say() { echo "dev: $*" >&2; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    say "this needs root, and there is no sudo. As root, run: $*"
    return 1
  fi
}

refresh_package_lists() {
  if [[ -z ${lists_refreshed:-} ]]; then
    # One broken third-party source fails the update, while Debian's own lists are fine.
    as_root flock tools apt-get update -qq || say "going on with the package lists as they are"
    lists_refreshed=yes
  fi
}

need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "not on Debian, so nothing is installed; you need the equivalents of: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  refresh_package_lists
  # --no-remove: stop, rather than take another version of Boost away from its user.
  as_root env DEBIAN_FRONTEND=noninteractive \
    flock tools apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >/dev/null
}

need_all_packages() {
  need_packages "${build_packages[@]}" "${package_packages[@]}" "${image_packages[@]}" "${rig_packages[@]}" \
    "${test_packages[@]}" "${sanitizer_packages[@]}" "${lint_packages[@]}"
}

unpack_programs() { # PACKAGE PROGRAM...
  local package=$1 program scratch
  shift
  [[ ! -x $tools/bin/${*: -1} ]] || return 0
  say "unpacking $package into .tools/"
  refresh_package_lists
  mkdir -p "$tools/bin"
  scratch=$(mktemp -d "$tools/unpack.XXXXXX")
  (cd "$scratch" && flock "$tools/../tools" apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$package" && dpkg-deb -x ./*.deb .) || return 1
  for program in "$@"; do
    mv "$(PATH=$scratch/usr/bin:$scratch/usr/lib/podman type -P "$program")" "$tools/bin/" || return 1
  done
  rm -r "$scratch"
}

need_prometheus() { unpack_programs prometheus prometheus promtool; }

need_victoria_metrics() { unpack_programs victoria-metrics victoria-metrics; }

# Debian 13's buildah does not start without it, even for a build that has no network.
need_netavark() {
  if command -v dpkg-query >/dev/null && ! on_debian_12; then
    unpack_programs netavark netavark
  fi
}

need_kubernetes() {
  unpack_programs etcd-server etcd || return 1
  [[ ! -x $tools/bin/helm ]] || return 0
  local installer program
  installer=$(command -v micromamba || command -v mamba || command -v conda) || {
    say "Kubernetes $kubernetes_version comes from conda-forge, and that takes micromamba, mamba or conda."
    say "Put one on PATH (see https://mamba.readthedocs.io) and run this again."
    return 1
  }
  say "installing Kubernetes $kubernetes_version and Helm $helm_version into .tools/"
  rm -rf "$tools/kubernetes"
  "$installer" create --yes --quiet --prefix "$tools/kubernetes" --override-channels --channel conda-forge \
    "kubernetes-server=$kubernetes_version" "kubernetes-client=$kubernetes_version" \
    "kubernetes-helm=$helm_version" >/dev/null || return 1
  for program in kube-apiserver kube-controller-manager kubectl helm; do
    ln -sf "../kubernetes/bin/$program" "$tools/bin/"
  done
}

need_servers() {
  need_prometheus && need_victoria_metrics && need_netavark || return 1
  need_kubernetes || true # The tests that need it say so themselves, and under CI=true they fail.
}
