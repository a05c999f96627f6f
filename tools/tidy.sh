#!/usr/bin/env bash
# clang-tidy on one file, printing its findings together and nothing else.
set -uo pipefail
if ! findings=$(clang-tidy-19 -p build --quiet --extra-arg=-Wno-unknown-warning-option "$1" 2>&1); then
  grep -v 'warnings\? generated\.$' <<<"$findings"
  exit 1
fi
