#!/usr/bin/env bash
# Makes an OCI archive with buildah, which needs no daemon. Nothing is pulled.
# usage: image.sh PROGRAM ARCHIVE
set -euo pipefail
program=$1 archive=$2 deploy=$(dirname "${BASH_SOURCE[0]}")
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch" && rm -r "$scratch"' EXIT

if netavark=$(command -v netavark); then
  export CONTAINERS_HELPER_BINARY_DIR=${netavark%/*}
fi

# A store of its own leaves the user's images alone, and vfs works on any file system.
buildah() { command buildah --root "$scratch/store" --runroot "$scratch/run" --storage-driver vfs "$@"; }

"$deploy/image-root.sh" "$program" "$scratch/build/image"
version=$("$program" --version)
# The files take the place of the Dockerfile's first stage.
buildah build --quiet --pull-never --isolation chroot --build-context "build=$scratch/build" \
  --file "$deploy/Dockerfile" --tag trimtab "$scratch/build" >/dev/null
buildah push --quiet trimtab "oci-archive:$archive:trimtab:${version##* }"
