#!/usr/bin/env bash
# An example in any language prints the three children's figures that the C one does, to 12 places.
#   same_numbers.sh C_EXAMPLE CSV COMMAND...
set -euo pipefail
figures() { "$@" | grep -oE '^child [123]: 0\.[0-9]{12}'; }
expected=$(figures "$1" "$2")
[[ $(wc -l <<<"$expected") == 3 ]]
found=$(figures "${@:3}" "$2")
diff <(echo "$expected") <(echo "$found")
