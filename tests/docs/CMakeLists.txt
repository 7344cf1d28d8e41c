# The manual's tables and code blocks, read from its pages when the tests run. Its sh blocks are
# cli/manual's. The bindings' tests add this folder, having found each language's tools.
foreach(page choosing from-r)
  add_test(NAME docs/${page} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tables.sh $<TARGET_FILE:plateau_cli> docs/${page}.md)
endforeach()

function(plateau_check_snippets language)
  add_test(NAME docs/${language} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/snippets.sh ${language} ${ARGN})
endfunction()

plateau_check_snippets(c ${CMAKE_C_COMPILER} $<TARGET_FILE:plateau>)
plateau_check_snippets(cpp ${CMAKE_CXX_COMPILER} $<TARGET_FILE:plateau>)

if(TARGET plateau_fortran)
  plateau_check_snippets(fortran ${CMAKE_Fortran_COMPILER} $<TARGET_FILE:plateau>
    $<TARGET_PROPERTY:plateau_fortran,BINARY_DIR> $<TARGET_OBJECTS:plateau_fortran>)
else()
  plateau_skip(docs/fortran "there is no Fortran compiler")
endif()

if(PLATEAU_BUILD_JAVA)
  plateau_check_snippets(java ${Java_JAVA_EXECUTABLE} ${Java_JAVAC_EXECUTABLE}
    ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/plateau.jar)
else()
  plateau_skip(docs/java "PLATEAU_BUILD_JAVA is off")
endif()

if(PLATEAU_BUILD_CSHARP)
  plateau_check_snippets(csharp ${PLATEAU_DOTNET} ${PROJECT_BINARY_DIR}/feed)
else()
  plateau_skip(docs/csharp "PLATEAU_BUILD_CSHARP is off")
endif()
