# Builds an example, and tests that it prints a match for `expected` when given `argument`.
function(plateau_add_example source argument expected)
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE plateau::plateau)
  add_test(NAME examples/${name} COMMAND example_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${argument})
  set_tests_properties(examples/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

plateau_add_example(wilms.c nwtco.csv "4028 rows, 571 events. converged.*3 +1826 +0\\.[0-9]+")
plateau_add_example(bladder_tables.cpp bladder.csv "16 of 16 match or beat.* 9 have no finite.*0\\.7613")
plateau_add_example(lifetime.cpp . "Treatment - Observation +- +[12]\\.[0-9]+")
