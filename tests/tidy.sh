#!/usr/bin/env bash
# Runs clang-tidy on one source file, unless it passed since it or its headers last changed.
set -euo pipefail
source=$1
stamp=build/tidy/$source.passed

# The build renews an object file whenever anything that it includes changes.
object=$(find build/release -path "*.dir/${source#*/}.o" -print -quit)
[[ -n $object && $stamp -nt $object && $stamp -nt .clang-tidy ]] && exit 0

if ! findings=$(clang-tidy-19 -p build/release --quiet "$source" 2>&1); then
  echo "$findings"
  exit 1
fi
mkdir -p "$(dirname "$stamp")"
touch "$stamp"
