#!/usr/bin/env bash
# Input past each stated limit is refused, by name, within 1 GB of address space. Prints the seconds
# that each took, which ./dev bench reports.
set -uo pipefail
plateau=$1
data=tests/data/awkward/00_plain.csv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
faults=0

# refused LABEL PATTERN ARGUMENT...
refused() {
  local start=$EPOCHREALTIME
  (ulimit -v 1000000 && exec "$plateau" "${@:3}") >/dev/null 2>"$work/err"
  local status=$?
  echo "$1: $(awk "BEGIN { print ${EPOCHREALTIME/,/.} - ${start/,/.} }")"
  if ((status != 1)) || ! grep -Eq -- "$2" "$work/err"; then
    echo "FAILED (exit $status): $(head -c 300 "$work/err")"
    faults=1
  fi
}

# table ROWS COLUMNS LEVELS: outcomes, and text columns x1, x2 and so on.
table() {
  awk -v rows="$1" -v columns="$2" -v levels="$3" 'BEGIN {
    printf "time,event"; for (j = 1; j <= columns; j++) printf ",x%d", j; print ""
    for (i = 1; i <= rows; i++) {
      printf "%d,%d", i, i % 2; for (j = 1; j <= columns; j++) printf ",L%d", (i + j * int(i / levels)) % levels; print ""
    } }' >"$work/table.csv"
}
repeated() { awk -v text="$1" -v count="$2" 'BEGIN { while (count--) printf "%s", text }'; }

table 2 1000000 2
refused "columns" 'limit of 100000' fit "$work/table.csv"
table 200000 1 200000
refused "levels" 'limit of 1000' fit "$work/table.csv" --latency "factor(x1)"
refused "strata" '100' fit "$work/table.csv" --strata x1
table 3000 4 1000
refused "coefficients" 'limit of 2000' fit "$work/table.csv" --latency .
refused "columns of an interaction" 'limit of 2000' fit "$work/table.csv" --latency x1:x2:x3:x4
table 4 60 2
refused "terms of a power" 'limit of 20000' fit "$work/table.csv" --latency '.^30'
refused "terms of a product" 'limit of 20000' fit "$work/table.csv" --latency "$(seq -f x%g -s '*' 60)"
refused "nested brackets" '32' fit $data --latency "$(repeated '(' 50000)age$(repeated ')' 50000)"
refused "nested signs" '32|200' fit $data --latency "I($(repeated - 100000)age)"
refused "a long term" '200' fit $data --latency "I(age$(repeated +1 50000))"
refused "spline df" '50' fit $data --latency 'ns(age, 1000000000)'
refused "replicates" '100000' fit $data --bootstrap 1000000000
refused "draws" 'limit of 200000000' fit $data --method mcmc --splines 30 --latency 'ns(age, 9)' --chains 64 --chain-length 100000
seq 30000 | sed 's/$/,/; 1i region,neighbour' >"$work/borders.csv"
refused "regions" 'limit of 20000' fit $data --method mcmc --cluster arm --neighbours "$work/borders.csv"

truncate -s 2G "$work/model.json"
refused "a model file's size" 'limit of 1073741824' show "$work/model.json"
repeated '[' 10000000 >"$work/model.json"
refused "a model file's nesting" 'nests too deeply' show "$work/model.json"
(echo '[' && repeated '{},' 10000000) >"$work/model.json"
refused "a model file's values" 'limit of 2000000' show "$work/model.json"
exit $faults
