add_subdirectory(fortran)

if(NOT PLATEAU_BUILD_JAVA AND NOT PLATEAU_BUILD_CSHARP)
  return()
endif()

find_program(PLATEAU_SWIG NAMES swig swig4.0 REQUIRED)
set(swig_dir ${CMAKE_CURRENT_SOURCE_DIR}/swig)
set(shared_output ${CMAKE_CURRENT_BINARY_DIR})
set(header ${PROJECT_SOURCE_DIR}/include/plateau/plateau.hpp)

add_custom_command(OUTPUT documentation.i
  COMMAND awk -v out=documentation.i -f ${swig_dir}/documentation.awk ${header}
  DEPENDS ${header} swig/documentation.awk)
add_custom_target(plateau_documentation DEPENDS documentation.i)

# A cross build makes only the native half of a binding, since the other half runs anywhere.
if(NOT CMAKE_CROSSCOMPILING)
  add_executable(plateau_option_setters swig/option_setters.cpp)
  target_link_libraries(plateau_option_setters PRIVATE plateau)
  target_link_options(plateau_option_setters PRIVATE ${PLATEAU_STATIC_RUNTIME})
endif()

# Leaves `file` untouched unless the options changed, to spare the steps that follow.
function(plateau_write_option_setters language file)
  add_custom_command(OUTPUT ${file}
    COMMAND plateau_option_setters ${language} ${file}.new
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${file}.new ${file}
    DEPENDS plateau_option_setters plateau)
endfunction()

# Runs SWIG, which writes `language`'s sources to generated/, and builds the native library `name`.
# That holds the whole of plateau, so a package has one file to load.
function(plateau_add_glue name language)
  cmake_parse_arguments(PARSE_ARGV 2 glue "" "" "FLAGS;DEPENDS")
  file(GLOB interfaces ${swig_dir}/*.i)
  add_custom_command(OUTPUT glue.cpp
    COMMAND ${CMAKE_COMMAND} -E rm -rf generated
    COMMAND ${CMAKE_COMMAND} -E make_directory generated
    COMMAND ${PLATEAU_SWIG} -c++ -${language} -Werror ${glue_FLAGS} -outdir generated -o glue.cpp
            -I${PROJECT_SOURCE_DIR}/include -I${shared_output} -I${CMAKE_CURRENT_SOURCE_DIR}
            ${swig_dir}/plateau.i
    DEPENDS ${interfaces} ${header} ${swig_dir}/documentation.awk plateau_documentation ${glue_DEPENDS})
  add_library(${name}_glue OBJECT glue.cpp)
  target_include_directories(${name}_glue PRIVATE ${swig_dir})
  target_link_libraries(${name}_glue PRIVATE plateau_headers)
  set_target_properties(${name}_glue PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  add_library(${name} MODULE $<TARGET_OBJECTS:${name}_glue>)
  target_link_libraries(${name} PRIVATE plateau_internals)
  target_link_options(${name} PRIVATE -s)
  plateau_seal(${name} ${swig_dir}/exports.map)
  if(WIN32)
    set_target_properties(${name} PROPERTIES PREFIX "")
  endif()
endfunction()

if(PLATEAU_BUILD_JAVA)
  add_subdirectory(java)
endif()
if(PLATEAU_BUILD_CSHARP)
  add_subdirectory(csharp)
endif()
