#!/usr/bin/env bash
# time_command.sh SECONDS COMMAND...: repeats the command for that long, and prints its median seconds.
set -euo pipefail
export LC_ALL=C
now() { microseconds=${EPOCHREALTIME/./}; }

now
deadline=$((microseconds + $(awk "BEGIN { print int($1 * 1e6) }")))
while ((microseconds < deadline)); do
  start=$microseconds
  "${@:2}" >/dev/null 2>&1
  now
  echo $((microseconds - start))
done | sort -n | awk '{ runs[NR] = $1 } END { print runs[int(NR / 2) + 1] / 1e6 }'
