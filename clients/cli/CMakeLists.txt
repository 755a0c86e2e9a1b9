# What the commands are made of. Python's module takes its options from here too.
file(GLOB parts CONFIGURE_DEPENDS flags/*.cc output/*.cc parsing/*.cc process/*.cc)
edgewise_library(cli_parts
  SOURCES ${parts}
  PUBLIC edgewise::client edgewise::common nlohmann_json::nlohmann_json
  PRIVATE edgewise::coordinator_io edgewise::worker absl::strings CLI11::CLI11 tomlplusplus::tomlplusplus)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cc)
edgewise_library(cli
  SOURCES ${commands}
  PUBLIC edgewise::cli_parts
  PRIVATE edgewise::coordinator_io edgewise::dashboard edgewise::ucx edgewise::worker_io)

# Tests link it into programs of their own.
add_library(edgewise_main OBJECT main.cc)
target_include_directories(edgewise_main PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(edgewise_main PRIVATE edgewise::cli)
edgewise_warnings(edgewise_main)

add_executable(edgewise $<TARGET_OBJECTS:edgewise_main>)
target_link_libraries(edgewise PRIVATE ${STATIC_GRPC} edgewise::cli)
set_target_properties(edgewise PROPERTIES INSTALL_RPATH $ORIGIN/../lib/edgewise)
if(TARGET edgewise_arrow)
  add_dependencies(edgewise edgewise_arrow)
endif()
target_link_options(edgewise PRIVATE LINKER:--wrap=pthread_create)  # See process/last_words.cc.
