#!/usr/bin/env bash
# Holds plateau.h to the recorded ABI of its soname, and shows that the check catches real breaks.
#   check.sh LIBRARY [record]
# abidiff reads a stub library made from the header. The compiler holds the real definitions to the
# same header, and guest/symbols.sh their exports. The stub also reaches the enums that no signature
# names, and keeps the library's private types out of the record.
set -euo pipefail
soname=$(readelf -d "$1" | grep -oP 'soname: \[\K[^]]+')
baseline=$PWD/tests/abi/$soname.xml
header=$PWD/include/plateau/plateau.h
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

# Builds stub.so from the header as the sed script $1 changes it.
build_stub() {
  sed -E "$1" "$header" | perl -0pe 's/^(PLATEAU_API [^;]*);/$1 { __builtin_trap(); }/gm;
    s/^(enum (\w+) \{.*?\})\s*;/$1 $2_values;/gms' >stub.c
  cc -g -shared -fPIC -Wl,-soname,"$soname" -o stub.so stub.c
}
is_compatible() { abidiff --no-added-syms "$baseline" stub.so; }
fail() { echo "$1" && exit 1; }

build_stub ''
[[ ${2:-} == record && ! -f $baseline ]] || is_compatible || fail "This breaks programs linked to $soname."
if [[ ${2:-} == record ]]; then
  abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed \
    --type-id-style hash --out-file "$baseline" stub.so
fi
abidiff "$baseline" stub.so || fail "The ABI has grown. Record it with ./dev abi."

for break in 's/int64_t capacity\);/int32_t capacity);/' \
  's/^PLATEAU_API void plateau_text_free.*//' \
  's/PLATEAU_CANCELLED = 8/PLATEAU_CANCELLED = 80/' \
  's/PLATEAU_ROW_NOT_REACHED = 3/PLATEAU_ROW_NOT_REACHED = 30/' \
  's/const char\* stage, double fraction/const char* stage, float fraction/'; do
  build_stub "$break"
  if is_compatible >/dev/null; then fail "The check missed this break: $break"; fi
done
build_stub 's/^PLATEAU_API void plateau_text_free.*/&\nPLATEAU_API void plateau_new(void);/'
is_compatible || fail "The check took a new function for a break."
