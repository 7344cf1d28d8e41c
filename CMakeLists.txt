cmake_minimum_required(VERSION 3.25)

file(STRINGS include/plateau/plateau.h version_line REGEX "define PLATEAU_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(plateau VERSION ${version} DESCRIPTION "Cure models for survival data" LANGUAGES C CXX)

set(PLATEAU_ABI 0)  # the soname's number: docs/c-api.md says when it changes

option(PLATEAU_BUILD_TESTS "Build the tests, examples and benchmarks" OFF)
option(PLATEAU_BUILD_JAVA "Build the Java binding; needs SWIG and a JDK" OFF)
option(PLATEAU_BUILD_CSHARP "Build the C# binding; needs SWIG and the .NET 8 SDK" OFF)
option(PLATEAU_USE_OPENBLAS "Use a private static OpenBLAS for wide designs" ON)
option(PLATEAU_COMPILE_BY_FOLDER "Compile each folder as one unit, which is several times quicker" ON)
option(PLATEAU_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${PLATEAU_WARNINGS_AS_ERRORS})
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion>")
set(PLATEAU_JAVAC_FLAGS --release 17 -encoding UTF-8 -Xlint:all -Werror)

# As .NET names platforms: linux-x64, win-x64.
string(REGEX REPLACE "x86_64|AMD64" x64 PLATEAU_PLATFORM ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
string(REPLACE aarch64 arm64 PLATEAU_PLATFORM ${PLATEAU_PLATFORM})
string(REPLACE Windows win PLATEAU_PLATFORM ${PLATEAU_PLATFORM})
string(TOLOWER ${PLATEAU_PLATFORM} PLATEAU_PLATFORM)

include(packaging/Dependencies.cmake)
include(packaging/Folders.cmake)
add_subdirectory(src)
add_subdirectory(bindings)

if(PROJECT_IS_TOP_LEVEL)
  include(packaging/Install.cmake)
endif()

if(PLATEAU_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
