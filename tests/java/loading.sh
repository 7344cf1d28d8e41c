#!/usr/bin/env bash
# The jar unpacks where it is told to, leaves nothing behind, and says why when it cannot.
#   loading.sh JAVA CLASS_PATH NATIVE_LIBRARY
set -euo pipefail
java=$1 class_path=$2 library=$3
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
launcher=()
run() { "${launcher[@]}" "$java" -cp "$class_path" "$@" ScoringService examples/nwtco.csv 2>&1; }
says() {
  local output
  output=$(run "${@:2}" || true)
  [[ $output == *$1* ]] || { echo "$output" && exit 1; }
}

says "child 3: 0." -Djava.io.tmpdir="$folder/absent" -Dplateau.tmpdir="$folder"
[[ -z $(ls -A "$folder") ]]
says "child 3: 0." -Dplateau.tmpdir="$folder/absent" -Dplateau.library="$library"
says "cannot unpack*$folder/absent*-Dplateau.tmpdir" -Dplateau.tmpdir="$folder/absent"
says "no native library for linux-sparc*-Dplateau.library" -Dos.arch=sparc

# The mount exists only in a namespace of this test's own.
if unshare --map-root-user --mount true 2>/dev/null; then
  # shellcheck disable=SC2016 # the inner shell expands these
  launcher=(unshare --map-root-user --mount sh -c 'mount -t tmpfs -o noexec none "$0" && "$@"' "$folder")
  says "$folder are not executable*noexec*-Dplateau.tmpdir" -Dplateau.tmpdir="$folder"
else
  echo "SKIPPED: the noexec case, since this system allows no private mount."
fi
