file(GLOB sources CONFIGURE_DEPENDS */*.cc)
edgewise_library(cli
  SOURCES ${sources}
  PUBLIC edgewise::client edgewise::common nlohmann_json::nlohmann_json
  PRIVATE
    edgewise::coordinator_io edgewise::dashboard edgewise::worker_io CLI11::CLI11
    tomlplusplus::tomlplusplus)

add_executable(edgewise main.cc)
target_include_directories(edgewise PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(edgewise PRIVATE ${STATIC_GRPC} edgewise::cli)
edgewise_warnings(edgewise)
