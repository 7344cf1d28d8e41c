# A user's project. check.sh copies it, with the examples, to an empty folder.
cmake_minimum_required(VERSION 3.25)
project(consumer C CXX Fortran)
set(CMAKE_CXX_STANDARD 17)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(plateau GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(plateau)
else()
  find_package(plateau 0.1 REQUIRED)
endif()

add_executable(from_c wilms.c)
add_executable(from_cpp wilms.cpp)
add_executable(from_fortran ${plateau_FORTRAN_SOURCE} wilms.f90)
foreach(program from_c from_cpp from_fortran)
  target_link_libraries(${program} plateau::plateau)
endforeach()

add_executable(from_static wilms.c)
target_link_libraries(from_static plateau::static)
