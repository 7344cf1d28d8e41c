#!/usr/bin/env bash
# Prints the third-party notices, from the copyright files of the Debian packages that were built in.
set -euo pipefail

heading() { printf '\n================ %s ================\n\n' "$1"; }

cat <<'TEXT'
plateau's binaries contain code from the projects below, each unmodified and under its own licence.
The source of Eigen, which is under the Mozilla Public License 2.0, is at https://eigen.tuxfamily.org;
only its parts under that or a more permissive licence are used. The GCC runtime libraries are linked
in under the GCC Runtime Library Exception 3.1. OpenBLAS is only in the Linux binaries, and the
MinGW-w64 runtime only in the Windows ones.
TEXT
for package in libeigen3-dev libhwy-dev nlohmann-json3-dev libfast-float-dev librandom123-dev \
  libcli11-dev libopenblas-pthread-dev mingw-w64-common; do
  heading "$(dpkg-query -W -f='${source:Package} ${source:Upstream-Version}' "$package")"
  cat "/usr/share/doc/$package/copyright"
done
for licence in Apache-2.0 MPL-2.0; do
  heading "$licence"
  cat "/usr/share/common-licenses/$licence"
done
