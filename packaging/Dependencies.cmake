# Gathers what the library is built on into the target plateau_dependencies.
# All are header-only except OpenBLAS.

add_library(plateau_dependencies INTERFACE)
target_compile_definitions(plateau_dependencies INTERFACE EIGEN_MPL2_ONLY)

# Each library's folder is linked into one of our own. Naming /usr/include instead would give a
# cross-compiler the build machine's C headers too.
set(PLATEAU_LINKED_HEADERS ${PROJECT_BINARY_DIR}/dependencies)
file(MAKE_DIRECTORY ${PLATEAU_LINKED_HEADERS})
target_include_directories(plateau_dependencies SYSTEM INTERFACE ${PLATEAU_LINKED_HEADERS})

function(plateau_find_headers name header package)
  find_path(PLATEAU_${name}_INCLUDE_DIR ${header}
    PATHS /usr/include PATH_SUFFIXES eigen3 NO_CMAKE_FIND_ROOT_PATH)
  if(NOT PLATEAU_${name}_INCLUDE_DIR)
    message(FATAL_ERROR "${header} was not found. Install ${package}, or run ./dev build.")
  endif()
  cmake_path(GET header PARENT_PATH folder)
  file(CREATE_LINK ${PLATEAU_${name}_INCLUDE_DIR}/${folder} ${PLATEAU_LINKED_HEADERS}/${folder} SYMBOLIC)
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
    PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu/openblas-pthread
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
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

target_link_libraries(plateau_dependencies INTERFACE pthread)  # after OpenBLAS, which needs it

# The C++ runtime goes inside each binary, so that a host's own, perhaps older, is never used.
if(MINGW)
  set(PLATEAU_STATIC_RUNTIME -static)
else()
  set(PLATEAU_STATIC_RUNTIME -static-libstdc++ -static-libgcc)
endif()
