#!/usr/bin/env bash
# Runs clang-tidy on those of the given sources that have changed, or whose headers have, since they
# last passed. Nearly all of its time goes on the standard headers, so it first reads the sources as
# one unit. If that fails, as it does when two of them use one private name, it takes them singly.
set -euo pipefail

stale=()
for source in "$@"; do
  stamp=build/tidy/$source.passed
  # The build renews an object file whenever anything that it includes changes.
  folder=$(basename "$(dirname "$source")")
  object=$(find build/release -path "*.dir/*${source#*/}.o" -print -quit)
  [[ -n $object ]] || object=$(find "build/release/${source%%/*}" -name "unity_${folder}_cxx.cxx.o" -print -quit)
  [[ -n $object && $stamp -nt $object && $stamp -nt .clang-tidy ]] || stale+=("$source")
done

passes() {
  local included=("${@:2}")
  findings=$(clang-tidy-19 -p build/tidy --quiet --checks=-bugprone-suspicious-include \
    "${included[@]/#/--extra-arg=-include$PWD/}" "$1" 2>&1) || return
  for source in "$@"; do install -D /dev/null "build/tidy/$source.passed"; done
}

if ((${#stale[@]} > 1)); then
  passes "${stale[@]}" && exit 0
  echo "Linting $(dirname "$1") file by file, which is slower, because of:"
  grep -m 20 'error:' <<<"$findings" || true
fi
status=0
for source in "${stale[@]}"; do
  passes "$source" || { echo "$findings" && status=1; }
done
exit $status
