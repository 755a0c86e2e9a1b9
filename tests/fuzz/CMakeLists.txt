edgewise_library(round_trip SOURCES round_trip.cc PUBLIC edgewise::graph)

# Without libFuzzer there is one, which is only compiled, so that it cannot rot.
set(formats any)
if(EDGEWISE_SANITIZE MATCHES fuzzer)
  list(APPEND formats edgelist snap konect matrix-market metis dimacs pajek gml graphml graphalytics
    matrix adjacency-list sif lgl tntp gexf node-link)
  add_custom_target(fuzzers)
endif()

foreach(format IN LISTS formats)
  add_library(fuzz-${format}-object OBJECT fuzzer.cc)
  target_compile_definitions(fuzz-${format}-object PRIVATE FUZZED_FORMAT="${format}")
  target_include_directories(fuzz-${format}-object PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(fuzz-${format}-object PUBLIC edgewise::round_trip)
  if(TARGET fuzzers)
    add_executable(fuzz-${format})
    target_link_libraries(fuzz-${format} PRIVATE fuzz-${format}-object -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz-${format})
  endif()
endforeach()
