add_executable(plateau_timer bench/timer.cpp)
target_link_libraries(plateau_timer PRIVATE plateau)
