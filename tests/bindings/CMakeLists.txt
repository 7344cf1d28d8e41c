# The tests, examples and timers of each other language that is being built or is at hand.
set(examples ${PROJECT_SOURCE_DIR}/examples)
set(tests ${PROJECT_SOURCE_DIR}/tests)

function(plateau_check_example name)
  add_test(NAME examples/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_numbers.sh
    $<TARGET_FILE:example_wilms> ${examples}/nwtco.csv ${ARGN})
endfunction()

function(plateau_check_complete name objects statuses)
  add_test(NAME ${name}/complete WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND tests/bindings/complete.sh $<TARGET_OBJECTS:${objects}> ${statuses})
endfunction()

function(plateau_skip name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")
endfunction()

add_executable(example_wilms_cpp ${examples}/wilms.cpp)
target_link_libraries(example_wilms_cpp PRIVATE plateau::plateau)
plateau_check_example(cpp $<TARGET_FILE:example_wilms_cpp>)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_compile_options("$<$<COMPILE_LANGUAGE:Fortran>:-std=f2018;-Wall;-Wextra;-pedantic;-ffree-line-length-100>")
  add_library(plateau_fortran OBJECT ${plateau_FORTRAN_SOURCE})
  target_link_libraries(plateau_fortran PUBLIC plateau::plateau)
  add_executable(fortran_client ${tests}/fortran/client.f90)
  add_executable(example_wilms_fortran ${examples}/wilms.f90)
  add_executable(plateau_timer_fortran ${tests}/bench/timer.f90)
  foreach(program fortran_client example_wilms_fortran plateau_timer_fortran)
    target_link_libraries(${program} PRIVATE plateau_fortran)
  endforeach()
  target_compile_options(fortran_client PRIVATE -O0 -fcheck=bounds -ffpe-trap=invalid,zero,overflow)
  add_test(NAME fortran/client COMMAND fortran_client)
  plateau_check_complete(fortran plateau_fortran bindings/fortran/plateau_public.f90)
  plateau_check_example(fortran $<TARGET_FILE:example_wilms_fortran>)
else()
  unset(CMAKE_Fortran_COMPILER CACHE)  # look again next time
  plateau_skip(fortran "there is no Fortran compiler")
endif()

if(PLATEAU_BUILD_JAVA)
  find_package(Java 17 REQUIRED COMPONENTS Development Runtime)
  include(UseJava)
  set(jar ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/plateau.jar)
  set(junit "")
  foreach(name junit-jupiter-api junit-jupiter-engine junit-platform-commons junit-platform-console
          junit-platform-engine junit-platform-launcher junit-platform-reporting opentest4j
          apiguardian-api picocli)
    find_jar(PLATEAU_JAR_${name} ${name})
    list(APPEND junit ${PLATEAU_JAR_${name}})
  endforeach()

  set(CMAKE_JAVA_COMPILE_FLAGS ${PLATEAU_JAVAC_FLAGS} -Xlint:-path)  # Debian's jars name absent ones
  set(CMAKE_JAVA_TARGET_OUTPUT_DIR ${PROJECT_BINARY_DIR}/java)
  file(GLOB java_tests CONFIGURE_DEPENDS ${tests}/java/*.java)
  add_jar(java_tests ${java_tests} INCLUDE_JARS ${jar} ${junit} OUTPUT_NAME tests)
  add_jar(java_example ${examples}/java/ScoringService.java INCLUDE_JARS ${jar} OUTPUT_NAME example)
  add_jar(plateau_timer_java ${tests}/bench/Timer.java INCLUDE_JARS ${jar} OUTPUT_NAME timer)
  foreach(program java_tests java_example plateau_timer_java)
    add_dependencies(${program} plateau_java)
  endforeach()

  list(JOIN junit : junit_path)
  set(test_jar ${PROJECT_BINARY_DIR}/java/tests.jar)
  set(example_path ${jar}:${PROJECT_BINARY_DIR}/java/example.jar)
  # A heap of fixed size, all touched, leaves only native memory to vary.
  add_test(NAME java/junit COMMAND ${Java_JAVA_EXECUTABLE} -Xcheck:jni -Xms128m -Xmx128m -XX:+AlwaysPreTouch
    -cp ${jar}:${test_jar}:${junit_path} org.junit.platform.console.ConsoleLauncher
    --scan-classpath ${test_jar} --fail-if-no-tests --disable-banner --disable-ansi-colors)
  set_tests_properties(java/junit PROPERTIES FAIL_REGULAR_EXPRESSION "WARNING" FIXTURES_REQUIRED locale
    ENVIRONMENT "LOCPATH=${PROJECT_BINARY_DIR}/tests;LC_ALL=de_DE.UTF-8")
  add_test(NAME java/loading WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND tests/java/loading.sh ${Java_JAVA_EXECUTABLE} ${example_path} $<TARGET_FILE:plateau_jni>)
  set_tests_properties(java/loading PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")
  plateau_check_complete(java plateau_jni_glue bindings/java/plateau/RowStatus.java)
  plateau_check_example(java ${Java_JAVA_EXECUTABLE} -cp ${example_path} ScoringService)
else()
  plateau_skip(java "PLATEAU_BUILD_JAVA is off")
endif()

# Builds csharp/`name`/`assembly`.dll from the project in `folder`, against the package just made.
function(plateau_add_csharp_program name folder assembly)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cs ${folder}/*.csproj)
  set(output ${PROJECT_BINARY_DIR}/csharp/${name})
  set(feed ${PROJECT_BINARY_DIR}/feed)
  add_custom_command(OUTPUT ${output}/${assembly}.dll
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${output}
    COMMAND ${PROJECT_SOURCE_DIR}/packaging/dotnet.sh ${PLATEAU_DOTNET} build ${folder} ${feed} ${output}/work ${output}
    DEPENDS ${sources} plateau_csharp ${feed}/Plateau.${PROJECT_VERSION}.nupkg)
  add_custom_target(plateau_${name}_csharp ALL DEPENDS ${output}/${assembly}.dll)
endfunction()

if(PLATEAU_BUILD_CSHARP)
  plateau_add_csharp_program(tests ${tests}/csharp Tests)
  plateau_add_csharp_program(example ${examples}/csharp ScoringService)
  plateau_add_csharp_program(timer ${tests}/bench/csharp Timer)
  add_test(NAME csharp/tests COMMAND ${PLATEAU_DOTNET} ${PROJECT_BINARY_DIR}/csharp/tests/Tests.dll)
  # Optimised code lets go of an object soonest, which is what the lifetime tests need.
  set_tests_properties(csharp/tests PROPERTIES ENVIRONMENT DOTNET_TieredCompilation=0)
  plateau_check_complete(csharp plateau_dotnet_glue bindings/csharp/RowStatus.cs)
  plateau_check_example(csharp ${PLATEAU_DOTNET} ${PROJECT_BINARY_DIR}/csharp/example/ScoringService.dll)
else()
  plateau_skip(csharp "PLATEAU_BUILD_CSHARP is off")
endif()

find_program(PLATEAU_RSCRIPT Rscript)
if(PLATEAU_RSCRIPT)
  execute_process(COMMAND ${PLATEAU_RSCRIPT} -e "cat(R.home('include'))" OUTPUT_VARIABLE r_headers)
  add_library(example_r MODULE ${examples}/r/cure.c)
  target_include_directories(example_r SYSTEM PRIVATE ${r_headers})
  target_link_libraries(example_r PRIVATE plateau::plateau)
  plateau_check_example(r ${PLATEAU_RSCRIPT} ${examples}/r/wilms.R $<TARGET_FILE:example_r>)
else()
  plateau_skip(examples/r "R is not installed")
endif()

find_program(PLATEAU_PYTHON python3)
if(PLATEAU_PYTHON)
  plateau_check_example(python ${PLATEAU_PYTHON} ${examples}/python/wilms.py $<TARGET_FILE:plateau>)
else()
  plateau_skip(examples/python "Python is not installed")
endif()

add_subdirectory(${tests}/docs ${PROJECT_BINARY_DIR}/tests/docs)
