#!/usr/bin/env bash
# Builds for Linux and Windows, and fills build/packages. ./dev package installs the tools first.
set -euo pipefail
linux=$PWD/build/linux-x64 windows=$PWD/build/windows-x64 packages=$PWD/build/packages
version=$(grep -oP 'define PLATEAU_VERSION "\K[^"]+' include/plateau/plateau.h)
notices=$packages/THIRD-PARTY-NOTICES.txt

make_archives() {
  cmake --preset "$1" --log-level=WARNING --no-warn-unused-cli -DPLATEAU_DOTNET="$PLATEAU_DOTNET" \
    -DPLATEAU_NOTICES="$notices" -DCMAKE_INSTALL_LIBDIR=lib >/dev/null
  cmake --build "build/$1" --parallel "$(nproc)"
  cpack --config "build/$1/CPackConfig.cmake" -B "$packages"
  rm -rf "$packages/_CPack_Packages"
}

make_jars() {
  local name=$packages/plateau-$version work=$linux/jar
  rm -rf "$work"
  install -D -t "$work/added/plateau/native/win-x64" "$windows/lib/plateau_jni.dll"
  install -D -t "$work/added/META-INF" LICENSE "$notices"
  install -D -t "$work/added/META-INF/maven/plateau/plateau" "$linux/bindings/java/pom.xml"
  cp "$linux/bindings/java/pom.xml" "$name.pom"
  cp "$linux/lib/plateau.jar" "$name.jar"
  jar --update --file "$name.jar" -C "$work/added" .

  install -D -t "$work/sources/plateau" bindings/java/plateau/*.java "$linux"/bindings/java/generated/*.java
  javadoc -quiet -Werror -Xdoclint:all,-missing -encoding UTF-8 -d "$work/javadoc" -sourcepath "$work/sources" plateau
  for part in sources javadoc; do jar --create --file "$name-$part.jar" -C "$work/$part" .; done
}

make_nupkg() {
  local built=$linux/bindings/csharp
  install -D -t "$built/runtimes/win-x64/native" "$windows/lib/plateau_dotnet.dll"
  packaging/dotnet.sh "$PLATEAU_DOTNET" pack bindings/csharp "$packages" "$built/work" "$packages" \
    -p:Version="$version" -p:BuildFolder="$built" -p:Notices="$notices"
}

rm -rf "$packages"
mkdir -p "$packages"
packaging/notices.sh >"$notices"
make_archives linux-x64
make_archives windows-x64
make_jars
make_nupkg
(cd "$packages" && sums=$(sha256sum -- *) && echo "$sums" | tee SHA256SUMS)
