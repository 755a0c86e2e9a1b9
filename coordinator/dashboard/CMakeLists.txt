# Each file of web/ becomes a string in the program.
file(GLOB files CONFIGURE_DEPENDS web/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
set(ASSETS "")
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND ASSETS "  if (name == \"/${name}\") return R\"asset(${text})asset\";\n")
endforeach()
configure_file(assets.cc.in assets.cc @ONLY)

edgewise_library(dashboard
  SOURCES dashboard.cc feed.cc metrics.cc summary.cc
  ALONE http_server.cc ${CMAKE_CURRENT_BINARY_DIR}/assets.cc
  PUBLIC edgewise::coordinator edgewise::protocol
  PRIVATE absl::strings OpenSSL::SSL)
target_include_directories(edgewise_dashboard SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
# It moves few bytes, and its templates are slow to optimise.
set_source_files_properties(http_server.cc PROPERTIES COMPILE_OPTIONS -Og)
