#!/usr/bin/env bash
# Gathers all that the image holds: the program, its libraries and their licences, time zones and CA roots.
# usage: image-root.sh PROGRAM FOLDER
set -euo pipefail
program=$1 root=$2
umask 022 # The image's user owns none of it.

linked=$(ldd "$program")
if grep 'not found' <<<"$linked" >&2; then
  echo "$program needs libraries that are not installed" >&2
  exit 1
fi
mapfile -t libraries < <(grep -o '/[^ ]*' <<<"$linked")

install -D --strip "$program" "$root/usr/bin/trimtab"
for library in "${libraries[@]}"; do
  install -D "$library" "$root$library"
done

# dpkg knows some of them under /lib, and others under /usr/lib.
packages=$(realpath "${libraries[@]}" | sed -E 's|^(/usr)?|*|' | xargs dpkg-query --search |
  sed -nE 's/^([^ :,]+)[:,].*/\1/p' | sort --unique)
for package in $packages ca-certificates tzdata; do
  install -D --mode=644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/$package/copyright"
done
install -D --mode=644 "$(dirname "$program")/copyright" "$root/usr/share/doc/trimtab/copyright"
cp --recursive /usr/share/common-licenses /usr/share/zoneinfo "$root/usr/share/"
rm -f "$root/usr/share/zoneinfo/localtime" # It links to a file of the host.

# The public roots, and not this host's bundle, which may trust private ones too.
mkdir -p "$root/etc/ssl/certs"
awk 1 /usr/share/ca-certificates/mozilla/*.crt >"$root/etc/ssl/certs/ca-certificates.crt"
echo 'hosts: files dns' >"$root/etc/nsswitch.conf"
