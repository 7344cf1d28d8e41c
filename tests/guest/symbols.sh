#!/usr/bin/env bash
# Both libraries offer exactly the functions of plateau.h, and the shared one needs only the C runtime.
set -euo pipefail
declared=$(tests/api/declared.sh)
diff <(echo "$declared") <(nm -D --defined-only "$1" | awk '{print $3}' | sort)
diff <(echo "$declared") <(nm -g --defined-only "$2" | awk 'NF == 3 {print $3}' | sort)
if readelf -d "$1" | grep NEEDED | grep -Ev 'lib(c|m|pthread)\.so|ld-linux'; then exit 1; fi
