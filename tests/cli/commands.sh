#!/usr/bin/env bash
# Runs the plateau command as a user would.
set -uo pipefail
plateau=$1
data=tests/data/awkward
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
faults=0

# expect STATUS STREAM PATTERN ARGUMENT...: the command exits so, and prints a match on that stream.
expect() {
  "$plateau" "${@:4}" >"$work/out" 2>"$work/err"
  local status=$?
  if ((status != $1)) || ! tr '\n' ' ' <"$work/$2" | grep -Eq -- "$3"; then
    echo "FAILED (exit $status): plateau ${*:4}"
    cat "$work/out" "$work/err"
    faults=1
  fi
}

fit=(fit "$data/01_four_level_factor.csv" --incidence "arm + stage" --latency "arm + stage")
model=$work/model.json
expect 0 out 'Cure fraction: 59.3% \(95% CI.*odds ratio.*hazard ratio' "${fit[@]}" --save "$model"
expect 0 out '"statistics": \{"n": 280, .*"converged": true.*"coefficients": \[.*"warnings": \[\]' \
  "${fit[@]}" --format json
expect 0 out '^part,term,estimate,se,lower,upper,p,.* incidence,arm,-0.888' "${fit[@]}" --format csv
expect 0 out '^time,cumulative_hazard' show "$model" --table baseline --format csv
expect 0 out '240 rows, 121 events' fit - <"$data/26_semicolon_decimal_comma.csv"
expect 0 err 'Fitting +\[#+\.*\] [0-9]+%' "${fit[@]}" --progress always --simd false
expect 0 err 'Warning \(rows_dropped\)' fit "$data/04_missing_cells.csv" --latency age --format csv

predict=(predict "$model" "$data/25_new_patients.csv" --quantity survival)
expect 0 out '"predictions": .*"row": 6, "time": 5, "estimate": null, .*"status": "missing_value"' \
  "${predict[@]}" --times 1,5 --format json
expect 0 out 'beyond_follow_up.*stage has unknown level V' "${predict[@]}" --times 50

expect 1 err 'needs option times' "${predict[@]}"
expect 1 err 'Option link .* does not apply' "${predict[@]}" --times 1 --link probit
expect 1 err 'row 37' fit "$data/12_negative_time.csv"
expect 1 err 'Cannot read .*absent.csv' fit absent.csv
expect 1 err 'not a whole model file' show "$data/00_plain.csv"
expect 2 err 'Did you mean latency-model' "${fit[@]}" --latency-modle cox
expect 2 err 'quotes around a formula' fit "$data/00_plain.csv" --latency arm + age
expect 0 out '--event-values' fit --help
cp "$data/00_plain.csv" "$work/own.csv"
expect 1 err 'names the data file' fit "$work/own.csv" --save "$work/own.csv"

# A full disk is a failure, never a result cut short.
for command in "${fit[*]:0:2}" "predict $model $data/01_four_level_factor.csv --format csv" options; do
  read -ra arguments <<<"$command"
  if "$plateau" "${arguments[@]}" >/dev/full 2>"$work/err" || ! grep -q 'not be written' "$work/err"; then
    echo "FAILED on a full disk: plateau $command"
    faults=1
  fi
done
"$plateau" plot kaplan_meier "$data/00_plain.csv" --output "$work/plot.svg"
cp "$work/plot.svg" "$work/old.svg"
if (trap '' XFSZ && ulimit -f 1 && "$plateau" plot kaplan_meier "$data/00_plain.csv" --by arm --output "$work/plot.svg" 2>/dev/null) ||
  ! cmp "$work/plot.svg" "$work/old.svg"; then
  echo "FAILED: a full disk went unreported, or cost the old file"
  faults=1
fi

if ! diff <("$plateau" options) <(sed -n '/^| Option |/,/^$/p' docs/options.md | grep .); then
  echo "docs/options.md is out of date: paste in the output of 'plateau options'."
  faults=1
fi
exit $faults
