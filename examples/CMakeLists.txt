add_executable(example_wilms wilms.c)
target_link_libraries(example_wilms PRIVATE plateau::plateau)
add_test(NAME examples/wilms COMMAND example_wilms ${CMAKE_CURRENT_SOURCE_DIR}/nwtco.csv)
set_tests_properties(examples/wilms PROPERTIES
  PASS_REGULAR_EXPRESSION "4028 rows, 571 events; converged.*3 +1826 +0\\.[0-9]+")
