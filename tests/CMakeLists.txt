plateau_find_headers(DOCTEST doctest/doctest.h doctest-dev)

# One doctest program. Each *_test.cpp is a CTest test of its own.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
file(GLOB helper_sources CONFIGURE_DEPENDS helpers/*.cpp)
set(fuzz_sources fuzz/calls.cpp fuzz/client.cpp fuzz/readers.cpp)
add_executable(plateau_tests ${test_sources} ${helper_sources} ${fuzz_sources})
plateau_compile_by_folder(plateau_tests)
target_link_libraries(plateau_tests PRIVATE plateau_internals)
target_include_directories(plateau_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(plateau_tests PRIVATE -O0)  # the library does the work, so compile quickly
target_compile_definitions(plateau_tests PRIVATE
  PLATEAU_SOURCE_DIR="${PROJECT_SOURCE_DIR}" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
foreach(source ${test_sources})
  string(REPLACE "_test.cpp" "" name ${source})
  add_test(NAME ${name} COMMAND plateau_tests --source-file=*/tests/${source})
  set_tests_properties(${name} PROPERTIES
    LABELS unit SKIP_REGULAR_EXPRESSION "SKIPPED: " FAIL_REGULAR_EXPRESSION "assertions: +0 ")
endforeach()

add_test(NAME guest/make_locale
  COMMAND localedef -i de_DE -f UTF-8 ${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8)
set_tests_properties(guest/make_locale PROPERTIES FIXTURES_SETUP locale)
set_tests_properties(guest/host PROPERTIES
  FIXTURES_REQUIRED locale ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})

foreach(library plateau static)
  add_executable(c_client_${library} api/c_client.c)
  target_link_libraries(c_client_${library} PRIVATE plateau::${library} m)
  add_test(NAME api/c_client_${library} COMMAND c_client_${library})
  set_tests_properties(api/c_client_${library} PROPERTIES ENVIRONMENT OPENBLAS_NUM_THREADS=4)
endforeach()

function(plateau_add_script name)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${ARGN}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()
plateau_add_script(layering)
plateau_add_script(cli/commands $<TARGET_FILE:plateau_cli>)
plateau_add_script(cli/limits $<TARGET_FILE:plateau_cli>)
plateau_add_script(cli/manual $<TARGET_FILE:plateau_cli>)
plateau_add_script(guest/symbols $<TARGET_FILE:plateau> $<TARGET_FILE:plateau_static>)
plateau_add_script(abi/check $<TARGET_FILE:plateau>)

if(PLATEAU_USE_OPENBLAS)
  add_executable(own_openblas guest/own_openblas.c)
  target_link_libraries(own_openblas PRIVATE plateau::static ${PLATEAU_OPENBLAS})
  add_test(NAME guest/own_openblas COMMAND own_openblas)
endif()

add_subdirectory(bindings)

add_executable(plateau_timer bench/timer.cpp)
target_link_libraries(plateau_timer PRIVATE plateau)

add_executable(plateau_study study/study.cpp)
target_link_libraries(plateau_study PRIVATE plateau)
target_include_directories(plateau_study PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

add_executable(plateau_calibration study/calibration.cpp helpers/calibration.cpp)
target_link_libraries(plateau_calibration PRIVATE plateau_internals)
target_include_directories(plateau_calibration PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB validation_sources CONFIGURE_DEPENDS validation/*.cpp)
add_executable(plateau_validation ${validation_sources})
plateau_compile_by_folder(plateau_validation)
target_link_libraries(plateau_validation PRIVATE plateau_internals)
target_include_directories(plateau_validation PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME validation/random_fits COMMAND plateau_validation fits 560)

# Without libFuzzer, its entry point is only compiled.
if(CMAKE_CXX_FLAGS MATCHES fuzzer)
  add_executable(plateau_fuzzer fuzz/main.cpp ${fuzz_sources})
  target_link_options(plateau_fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(plateau_fuzzer OBJECT fuzz/main.cpp)
endif()
target_link_libraries(plateau_fuzzer PRIVATE plateau_internals)
target_include_directories(plateau_fuzzer PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
