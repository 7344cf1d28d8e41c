#!/usr/bin/env bash
# Uses build/packages as users would, from an empty folder. Name checks to run only those.
set -euo pipefail
checkout=$PWD packages=$PWD/build/packages
work=$(mktemp -d)
export WINEPREFIX=$checkout/build/tools/wine WINEDEBUG=-all LC_ALL=C.UTF-8
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$checkout"/examples/{wilms.*,nwtco.csv,java,csharp,r,python} "$checkout"/tests/{package/CMakeLists.txt,api/c_client.c} .
tar -xzf "$packages"/plateau-*-linux-x64.tar.gz && mv plateau-*-linux-x64 linux
unzip -q "$packages"/plateau-*-win-x64.zip && mv plateau-*-win-x64 windows
jar=$(echo "$packages"/plateau-*[0-9].jar)
export PKG_CONFIG_PATH=$work/linux/lib/pkgconfig
read -ra flags <<<"$(pkg-config --cflags --libs plateau) -Wl,-rpath,$work/linux/lib -lm"
cc wilms.c -o in_c "${flags[@]}"

agrees() { "$checkout/tests/bindings/same_numbers.sh" ./in_c nwtco.csv "$@"; }

cmake_consumers_agree() {
  cmake -G Ninja -B "$@" >/dev/null
  cmake --build "$1" --parallel "$(nproc)" >"$1/log" || { cat "$1/log" && false; }
  for program in c cpp fortran static; do agrees "$1/from_$program"; done
}

# The command line of another platform gives the same estimates and standard errors.
fits_agree() {
  for family in cox weibull lognormal gengamma spline; do
    local fit=(fit nwtco.csv --time edrel --event rel --incidence "factor(stage)" --latency age
      --latency-model "$family" --format csv)
    linux/bin/plateau "${fit[@]}" | cut -d, -f3,4 >native.csv
    "$@" "${fit[@]}" | cut -d, -f3,4 >other.csv
    paste -d, native.csv other.csv |
      awk -F, 'NR > 1 && (NF != 4 || ($1 - $3)^2 + ($2 - $4)^2 > 1e-12 * $2^2) { print; bad = 1 } END { exit bad || NR < 5 }'
  done
}

check_archive() {
  cmake_consumers_agree found -DCMAKE_PREFIX_PATH="$work/linux"
  gfortran "$(pkg-config --variable=fortran_source plateau)" wilms.f90 -o in_fortran "${flags[@]}"
  agrees ./in_fortran
  agrees python3 python/wilms.py linux/lib/libplateau.so.0
  (cd r && PKG_CPPFLAGS=${flags[0]} PKG_LIBS=${flags[*]:1} R CMD SHLIB cure.c >/dev/null)
  agrees Rscript r/wilms.R r/cure.so
}

check_deb() {
  dpkg-deb --extract "$packages"/plateau_*.deb deb
  diff -r linux deb/usr
  fits_agree deb/usr/bin/plateau
}

check_jar() { agrees java -cp "$jar" java/ScoringService.java; }

check_nupkg() {
  "$checkout/packaging/dotnet.sh" "$PLATEAU_DOTNET" build csharp "$packages" "$work/nuget" "$work/service"
  agrees "$PLATEAU_DOTNET" service/ScoringService.dll
}

check_old_linux() {
  unzip -qoj "$jar" '*.so' -d native && unzip -qoj "$packages"/*.nupkg '*.so' -d native
  for binary in linux/bin/plateau linux/lib/libplateau.so native/*.so; do
    [[ $( (echo GLIBC_2.17 && objdump -T "$binary" | grep -o 'GLIBC_[0-9.]*') | sort -V | tail -1) == GLIBC_2.17 ]]
    if readelf -d "$binary" | grep -E 'NEEDED|PATH' | grep -Ev 'lib(c|m|pthread|plateau)\.so|ld-linux|\[.ORIGIN/\.\./lib\]'; then false; fi
  done
  # glibc 2.17 itself, loader and all, on a processor from before AVX.
  local tools=$checkout/build/tools/glibc-2.17
  local root=$tools/x86_64-conda-linux-gnu/sysroot
  local old_machine=(qemu-x86_64 -cpu Nehalem -L "$root" -E "LD_LIBRARY_PATH=$root/lib64:linux/lib")
  for library in libplateau.so libplateau.a; do
    "$tools/bin/x86_64-conda-linux-gnu-gcc" c_client.c -Ilinux/include "linux/lib/$library" -pthread -lm -o client
    PLATEAU_EMULATED=1 "${old_machine[@]}" ./client
  done
  fits_agree "${old_machine[@]}" linux/bin/plateau
  cc "$checkout/tests/guest/own_openblas.c" -Ilinux/include linux/lib/libplateau.a -lopenblas -lm -o own_openblas
  ./own_openblas
}

check_windows() {
  local compile=(x86_64-w64-mingw32-gcc-posix -Iwindows/include)
  "${compile[@]}" c_client.c windows/lib/libplateau.dll.a -o windows/bin/client.exe
  "${compile[@]}" c_client.c windows/lib/libplateau.a -static -lstdc++ -lpthread -o static_client.exe
  "${compile[@]}" wilms.c windows/lib/libplateau.dll.a -o windows/bin/wilms.exe
  for client in windows/bin/client.exe static_client.exe; do PLATEAU_EMULATED=1 wine "$client"; done
  agrees wine windows/bin/wilms.exe
  fits_agree wine windows/bin/plateau.exe
  wine windows/bin/plateau.exe fit - --time edrel --event rel --save "modèle 治療.json" <nwtco.csv >/dev/null
  [[ -s "modèle 治療.json" ]]
  unzip -qoj "$jar" '*.dll' -d native && unzip -qoj "$packages"/*.nupkg '*_dotnet.dll' -d native
  for binary in windows/bin/libplateau.dll native/plateau_{jni,dotnet}.dll; do
    [[ $(objdump -p "$binary" | awk '/DLL Name/ {print $3}' | xargs) == "KERNEL32.dll msvcrt.dll" ]]
  done
}

check_windows_hosts() {
  local hosts=$checkout/build/tools/windows-hosts
  agrees wine "$hosts/Library/lib/jvm/bin/java.exe" -cp "$jar" java/ScoringService.java
  [[ -d service ]] || check_nupkg
  agrees wine "$hosts/dotnet/dotnet.exe" service/ScoringService.dll
}

check_arm64() {
  local built=$checkout/build/linux-arm64 emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
  cmake -S "$checkout" --preset linux-arm64 >/dev/null
  cmake --build "$built" --parallel "$(nproc)" >arm64.log || { cat arm64.log && false; }
  for library in libplateau.so libplateau.a; do
    aarch64-linux-gnu-gcc c_client.c -Ilinux/include "$built/lib/$library" -Wl,-rpath,"$built/lib" -lm -o client
    PLATEAU_EMULATED=1 "${emulator[@]}" ./client
  done
  fits_agree "${emulator[@]}" "$built/bin/plateau"
}

# This one builds the last commit, not the working tree.
check_fetch_content() {
  cmake_consumers_agree fetched -DREPOSITORY="file://$checkout" -DCOMMIT="$(git -C "$checkout" rev-parse HEAD)"
}

(($# > 0)) || set -- archive deb jar nupkg old_linux windows windows_hosts arm64 fetch_content
for name in "$@"; do
  echo "Checking: $name"
  "check_$name"
done
echo "The packages passed."
