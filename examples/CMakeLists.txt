add_executable(edgewise-example busiest_roads.cc)
target_link_libraries(edgewise-example PRIVATE edgewise::client)
edgewise_warnings(edgewise-example)
