file(GLOB sources CONFIGURE_DEPENDS */*.cc)
edgewise_library(cli
  SOURCES ${sources}
  PUBLIC edgewise::client edgewise::common nlohmann_json::nlohmann_json
  PRIVATE
    edgewise::coordinator_io edgewise::dashboard edgewise::worker_io CLI11::CLI11
    tomlplusplus::tomlplusplus)

# Tests link it into programs of their own.
add_library(edgewise_main OBJECT main.cc)
target_include_directories(edgewise_main PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(edgewise_main PRIVATE edgewise::cli)
edgewise_warnings(edgewise_main)

add_executable(edgewise $<TARGET_OBJECTS:edgewise_main>)
target_link_libraries(edgewise PRIVATE ${STATIC_GRPC} edgewise::cli)
