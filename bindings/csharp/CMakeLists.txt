plateau_add_glue(plateau_dotnet csharp FLAGS -namespace Plateau -dllimport plateau_dotnet
  -DSWIG_CSHARP_NO_EXCEPTION_HELPER -DSWIG_CSHARP_NO_STRING_HELPER)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_program(PLATEAU_DOTNET dotnet REQUIRED)
plateau_write_option_setters(csharp OptionSetters.cs)

# feed/ is a NuGet source, from which the tests take the package as users do.
file(GLOB sources CONFIGURE_DEPENDS *.cs *.csproj)
set(feed ${PROJECT_BINARY_DIR}/feed)
set(package ${feed}/Plateau.${PROJECT_VERSION}.nupkg)
add_custom_command(OUTPUT ${package}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${feed}
  COMMAND ${CMAKE_COMMAND} -E make_directory runtimes/${PLATEAU_PLATFORM}/native ${feed}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:plateau_dotnet> runtimes/${PLATEAU_PLATFORM}/native
  COMMAND ${PROJECT_SOURCE_DIR}/packaging/dotnet.sh ${PLATEAU_DOTNET} pack ${CMAKE_CURRENT_SOURCE_DIR}
          ${feed} ${CMAKE_CURRENT_BINARY_DIR}/work ${feed}
          -p:Version=${PROJECT_VERSION} -p:BuildFolder=${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS plateau_dotnet ${sources} OptionSetters.cs)
add_custom_target(plateau_csharp ALL DEPENDS ${package})
