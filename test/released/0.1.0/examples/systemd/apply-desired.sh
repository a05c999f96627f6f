#!/bin/sh
# Runs as many instances of a template unit as Trimtab desires: UNIT@1 to UNIT@N.
# usage: apply-desired.sh UNIT URL
set -eu
unit=$1

# Without a fresh decision the route answers 503, and nothing is changed.
reply=$(curl --fail --silent --show-error --max-time 10 "$2")
desired=$(printf %s "$reply" | jq --exit-status '.desired | numbers')
listed=$(systemctl list-units --plain --no-legend --state=active,activating "$unit@*.service")

for index in $(seq "$desired"); do
  systemctl start --no-block "$unit@$index.service"
done
for index in $(printf '%s\n' "$listed" | sed -n 's/^[^@ ]*@\([0-9][0-9]*\)\.service .*/\1/p'); do
  if [ "$index" -gt "$desired" ]; then
    systemctl stop --no-block "$unit@$index.service"
  fi
done
