#!/usr/bin/env bash
# Gathers all that the image holds: the program, its libraries and their licences, time zones and CA roots.
# usage: image-root.sh PROGRAM FOLDER
set -euo pipefail
program=$1 root=$2

install -D --strip "$program" "$root/usr/bin/trimtab"
install -D --mode=644 "$(dirname "$program")/copyright" "$root/usr/share/doc/trimtab/copyright"
for library in $(ldd "$program" | grep -o '/[^ ]*'); do
  install -D "$library" "$root$library"
  package=$(dpkg-query --search "*/$(basename "$(realpath "$library")")" | sed -n '1s/[:,].*//p')
  install -D --mode=644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/$package/copyright"
done
install -D --mode=644 /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/ca-certificates.crt"
cp --recursive /usr/share/zoneinfo "$root/usr/share/"
echo 'hosts: files dns' >"$root/etc/nsswitch.conf"
