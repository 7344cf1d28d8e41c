# GCC 12 against glibc 2.17, which ./dev package installs from conda-forge.
cmake_path(SET tools NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build/tools/glibc-2.17/bin)
set(CMAKE_C_COMPILER ${tools}/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${tools}/x86_64-conda-linux-gnu-g++)
