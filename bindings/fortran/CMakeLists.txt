# Compiled modules suit only the compiler that made them, so users get the source, as one file.
set(joined "")
foreach(part c calls tables models analyses public)
  file(READ plateau_${part}.f90 text)
  string(APPEND joined "${text}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS plateau_${part}.f90)
endforeach()
set(plateau_FORTRAN_SOURCE ${PROJECT_BINARY_DIR}/plateau.f90 CACHE INTERNAL "")
file(CONFIGURE OUTPUT ${plateau_FORTRAN_SOURCE} CONTENT "${joined}" @ONLY)
