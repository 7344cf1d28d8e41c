#!/usr/bin/env bash
# run.sh SECONDS [TARGET...]: fuzzes each target for so long. What it learns stays in build/fuzz,
# beside any input that breaks it. Once that is fixed, add the input to the target's seeds.
set -euo pipefail
seconds=$1
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(csv formula options model_file calls)

for target in "${targets[@]}"; do
  work=build/fuzz/work/$target
  mkdir -p "$work/corpus"
  seeds=("tests/fuzz/seeds/$target")
  longest=600
  if [[ $target == model_file ]]; then
    seeds+=(tests/data/models)
    longest=100000
  fi
  # The options' names and values, from the manual.
  grep -oE '[a-z_]{3,}' docs/options.md | sort -u | sed 's/.*/"&"/' >"$work/words"
  PLATEAU_FUZZ=$target build/fuzz/bin/plateau_fuzzer -max_total_time="$seconds" -max_len=$longest \
    -timeout=30 -rss_limit_mb=4096 -dict="$work/words" -artifact_prefix="$work/" -print_final_stats=1 \
    "$work/corpus" "${seeds[@]}" >"$work/log" 2>&1 || { grep -A 30 -E 'ERROR|runtime error|terminate' "$work/log" && exit 1; }
  echo "$target: $(grep -oP 'number_of_executed_units: +\K.*' "$work/log") inputs, and none broke it"
done
