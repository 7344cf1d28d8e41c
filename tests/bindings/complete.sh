#!/usr/bin/env bash
# A binding calls every function of plateau.h, and names each of its row statuses in order.
#   complete.sh OBJECT_FILE SOURCE_WITH_STATUSES
set -euo pipefail
missing=$(comm -23 <(tests/api/declared.sh) <(nm --undefined-only "$1" | awk '{print $2}' | sort))
[[ -z $missing ]] || { echo "The binding never calls:" "$missing" && exit 1; }

statuses=$(grep -oP 'PLATEAU_ROW_\K\w+(?= =)' include/plateau/plateau.h | grep -v MAJOR | tr -d _)
pattern=$(paste -sd ' ' <<<"$statuses")
tr -d '_\n' <"$2" | grep -qiP "${pattern// /.*}"
