#!/usr/bin/env bash
# Runs what a page's tables give in backquotes: each plateau command, and each set of flags as a fit
# of the colon trial. A fit that fails to converge or has no finite maximum is a poor example.
#   tables.sh PLATEAU PAGE
set -euo pipefail
PATH=$(dirname "$1"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ln -s "$PWD/examples" "$work/examples"

awk -F'`' '/^\|/ {
  for (i = 2; i < NF; i += 2) {
    if ($i ~ /^--/) print "plateau fit examples/colon.csv " $i
    if ($i ~ /^plateau /) print $i
  }
}' "$2" >"$work/commands"
cd "$work"
[[ -s commands ]]

status=0
while read -r command; do
  if ! bash -c "$command" </dev/null >output 2>&1 || grep -qE '\((not_converged|not_identified)\)' output; then
    echo "Failed: $command"
    head -n 12 output
    status=1
  fi
done <commands
echo "$2: $(wc -l <commands) commands"
exit $status
