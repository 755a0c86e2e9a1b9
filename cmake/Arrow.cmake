# Finds Arrow's libraries, for Parquet and Arrow files. Defines edgewise::arrow_libraries if it does.
#
# Debian has none. So unless they are installed, they are those of a pyarrow wheel: the one that
# scripts/setup has unpacked, or the one that pip has got for this build. Those two files are then
# ARROW_TO_INSTALL, with ARROW_LICENCES.

find_package(Parquet CONFIG QUIET)
if(Parquet_FOUND)
  add_library(edgewise::arrow_libraries INTERFACE IMPORTED)
  target_link_libraries(edgewise::arrow_libraries INTERFACE Parquet::parquet_shared)
  return()
endif()

set(pyarrow ${PROJECT_SOURCE_DIR}/build-arrow/pyarrow)
if(SKBUILD AND NOT EXISTS ${pyarrow})
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import pyarrow; print(pyarrow.__path__[0])"
    OUTPUT_VARIABLE pyarrow OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(GLOB ARROW_TO_INSTALL ${pyarrow}/libparquet.so.* ${pyarrow}/libarrow.so.*)
if(NOT ARROW_TO_INSTALL)
  message(WARNING "Building without Parquet and Arrow files; to have them, run scripts/setup.")
  return()
endif()
file(GLOB_RECURSE ARROW_LICENCES ${pyarrow}-*.dist-info/*.txt)
list(FILTER ARROW_LICENCES INCLUDE REGEX "LICENSE|NOTICE")

add_library(edgewise::arrow_libraries INTERFACE IMPORTED)
target_include_directories(edgewise::arrow_libraries INTERFACE ${pyarrow}/include)
target_link_libraries(edgewise::arrow_libraries INTERFACE ${ARROW_TO_INSTALL})
