add_module(predict USES protocol physics)
target_link_libraries(mirror PUBLIC predict)
