# See ../arrow_library.h. It lies beside the programs, and is installed in MODULE_FOLDER.
add_library(edgewise_arrow MODULE)
edgewise_sources(edgewise_arrow module.cc reading.cc values.cc writing.cc)
target_include_directories(edgewise_arrow PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(edgewise_arrow PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(edgewise_arrow PRIVATE
  edgewise::arrow_libraries fmt::fmt nlohmann_json::nlohmann_json)
edgewise_warnings(edgewise_arrow)
set_target_properties(edgewise_arrow PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} INSTALL_RPATH $ORIGIN)

install(TARGETS edgewise_arrow DESTINATION ${MODULE_FOLDER})
install(FILES ${ARROW_TO_INSTALL} ${ARROW_LICENCES} DESTINATION ${MODULE_FOLDER})
