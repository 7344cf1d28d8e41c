#!/usr/bin/env bash
# A folder of src/ includes only itself and the folders before it. The command line includes none.
set -euo pipefail
order=(support table numerics design nonparametric resampling distributions learners model estimators evaluation report api)

faults=0
allowed=""
for folder in "${order[@]}"; do
  allowed+="$folder|"
  [[ $folder == api ]] && allowed+="plateau|"
  if grep -rsn '#include "' "src/$folder" | grep -Ev "#include \"(${allowed%|})/"; then faults=1; fi
done
if grep -rn '#include "' src/cli | grep -Ev '#include "(cli|plateau)/'; then faults=1; fi
for folder in src/*/; do
  if [[ ! $folder =~ ^src/(${allowed}cli)/$ ]]; then
    echo "$folder has no place in the order"
    faults=1
  fi
done
# Two types of one name would compile apart, and then be confused by the linker.
twins=$(grep -rhoP --include='*.hpp' '^(struct|class|enum class) \K\w+(?=[^;]*\{)' src | sort | uniq -d)
if [[ -n $twins ]]; then
  echo "More than one header defines: $twins"
  faults=1
fi
exit $faults
