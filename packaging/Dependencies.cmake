# Gathers what the library is built on into the target plateau_dependencies.
# All are header-only except OpenBLAS.

find_package(Threads REQUIRED)
add_library(plateau_dependencies INTERFACE)
target_link_libraries(plateau_dependencies INTERFACE Threads::Threads)
target_compile_definitions(plateau_dependencies INTERFACE EIGEN_MPL2_ONLY)

function(plateau_find_headers name header package)
  find_path(PLATEAU_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES eigen3)
  if(NOT PLATEAU_${name}_INCLUDE_DIR)
    message(FATAL_ERROR "${header} was not found. Install ${package}, or run ./dev build.")
  endif()
  target_include_directories(plateau_dependencies SYSTEM INTERFACE ${PLATEAU_${name}_INCLUDE_DIR})
endfunction()

plateau_find_headers(EIGEN Eigen/Core libeigen3-dev)
plateau_find_headers(HIGHWAY hwy/highway.h libhwy-dev)
plateau_find_headers(JSON nlohmann/json.hpp nlohmann-json3-dev)
plateau_find_headers(FAST_FLOAT fast_float/fast_float.h libfast-float-dev)
plateau_find_headers(RANDOM123 Random123/philox.h librandom123-dev)
plateau_find_headers(CLI11 CLI/CLI.hpp libcli11-dev)

if(PLATEAU_USE_OPENBLAS)
  # By path: Debian's serial build shares the plain name, and gives wrong numbers to concurrent callers.
  find_library(PLATEAU_OPENBLAS libopenblas.a
    PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-pthread NO_DEFAULT_PATH)
  if(NOT PLATEAU_OPENBLAS)
    message(FATAL_ERROR "OpenBLAS was not found. Install libopenblas-pthread-dev, set "
      "PLATEAU_OPENBLAS to a threaded libopenblas.a, or turn PLATEAU_USE_OPENBLAS off.")
  endif()
  # Only a threaded build has a thread server. Looking for it also works when cross-compiling.
  file(STRINGS ${PLATEAU_OPENBLAS} threaded REGEX "^blas_thread_shutdown_$" LIMIT_COUNT 1)
  if(NOT threaded)
    message(FATAL_ERROR "${PLATEAU_OPENBLAS} is a serial build, which is unsafe under threads.")
  endif()
  target_link_libraries(plateau_dependencies INTERFACE ${PLATEAU_OPENBLAS} m)
  target_compile_definitions(plateau_dependencies INTERFACE PLATEAU_HAS_OPENBLAS)
endif()
