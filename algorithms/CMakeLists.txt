# An algorithm is a folder here and a line in registry.cc, so the folders are not listed.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
edgewise_library(algorithms SOURCES ${sources} PUBLIC edgewise::graph PRIVATE hwy::hwy)
