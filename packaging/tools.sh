# shellcheck shell=bash
# How ./dev installs what it lacks: from Debian, or from conda-forge into build/tools.

install() {
  command -v dpkg-query >/dev/null || return 0 # not Debian: CMake will name what is missing
  local missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) == *" installed" ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing with apt-get: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# install_from_conda FOLDER PACKAGE...
install_from_conda() {
  local folder=$PWD/build/tools/$1
  [[ ! -f $folder/installed ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "${*:2} would come from conda-forge, but micromamba is not on the path." >&2
    return 1
  fi
  echo "Installing with micromamba, into $folder: ${*:2}"
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${@:2}" || exit
  touch "$folder/installed"
}

# Sets PLATEAU_DOTNET to the user's own dotnet if its newest SDK is 8, or else to conda-forge's.
find_dotnet() {
  if [[ $(dotnet --version 2>/dev/null) == 8.* ]]; then
    PLATEAU_DOTNET=$(command -v dotnet)
  else
    install_from_conda dotnet dotnet-sdk=8 || return
    PLATEAU_DOTNET=$PWD/build/tools/dotnet/lib/dotnet/dotnet
  fi
  export PLATEAU_DOTNET
}

install_old_glibc_compiler() {
  install_from_conda glibc-2.17 gxx_impl_linux-64=12 sysroot_linux-64=2.17
  # It would write its own folder into every binary's search path.
  sed -i -E 's/-rpath [^ }]+//' build/tools/glibc-2.17/lib/gcc/*/*/specs
}
