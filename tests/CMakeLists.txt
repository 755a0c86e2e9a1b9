find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

edgewise_library(test_support
  SOURCES
    support/cases.cc support/definitions.cc support/graphs.cc support/journeys.cc support/plain.cc
    support/process.cc support/ranks.cc support/scores.cc support/trials.cc
  ALONE support/files.cc
  PUBLIC edgewise::algorithms GTest::gmock_main)
set_source_files_properties(support/files.cc PROPERTIES COMPILE_DEFINITIONS
  "EDGEWISE_BUILD=\"${PROJECT_BINARY_DIR}\";EDGEWISE_SOURCE=\"${PROJECT_SOURCE_DIR}\"")

edgewise_library(test_harness
  SOURCES cluster/harness/network.cc cluster/harness/process_cluster.cc cluster/harness/testbed.cc
  PUBLIC edgewise::client edgewise::test_support nlohmann_json::nlohmann_json)
add_library(tripwire MODULE cluster/harness/tripwire.cc)
target_include_directories(tripwire PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(tripwire PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
edgewise_warnings(tripwire)
add_dependencies(edgewise_test_harness edgewise tripwire)

# edgewise_test_objects(NAME PATTERN library...) compiles tests, for one program or for several.
function(edgewise_test_objects name pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  add_library(${name} OBJECT)
  edgewise_sources(${name} ${sources})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(${name} PUBLIC edgewise::test_support ${ARGN})
  target_compile_options(${name} PRIVATE -O1) # Builds much sooner.
  edgewise_warnings(${name})
endfunction()

function(edgewise_link_tests name)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests LINKER_LANGUAGE CXX)
endfunction()

# edgewise_test_program(NAME library...) makes NAME_tests, whose tests are named NAME/...
function(edgewise_test_program name)
  edgewise_link_tests(${name}_tests ${ARGN})
  # The timeout only turns a hang into a failure.
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}/ NO_PRETTY_VALUES
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

# edgewise_tests(FOLDER library...) makes the program FOLDER_tests from the files in that folder.
function(edgewise_tests folder)
  edgewise_test_objects(${folder}_objects ${folder}/*.cc ${ARGN})
  edgewise_test_program(${folder} ${folder}_objects ${ARGN})
endfunction()

edgewise_test_objects(contract_tests comms/contract/*.cc edgewise::ucx)
edgewise_test_objects(model coordinator/model/*.cc edgewise::coordinator)
edgewise_test_objects(scenarios cluster/scenarios/*.cc edgewise::test_harness)

add_subdirectory(fuzz)
add_subdirectory(python)

edgewise_tests(common)
edgewise_tests(graph edgewise::round_trip archive) # The shared one, which can also write.
add_dependencies(graph_tests edgewise_arrow)
edgewise_tests(device)
edgewise_tests(comms contract_tests)
edgewise_tests(algorithms hwy::hwy)
edgewise_tests(protocol edgewise::protocol)
edgewise_tests(coordinator
  model edgewise::coordinator_io edgewise::dashboard gRPC::grpc++_reflection)
edgewise_tests(worker edgewise::worker)
edgewise_tests(logic edgewise::coordinator edgewise::worker)
edgewise_tests(clients edgewise::cli nlohmann_json::nlohmann_json)
add_dependencies(clients_tests edgewise edgewise-example)
edgewise_tests(cluster scenarios)

# The program, with the algorithms of extended/ besides its own.
add_executable(edgewise-extended $<TARGET_OBJECTS:edgewise_main>)
edgewise_sources(edgewise-extended extended/cut_busiest.cc extended/more_algorithms.cc)
target_include_directories(edgewise-extended PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(edgewise-extended PRIVATE edgewise::cli)
edgewise_warnings(edgewise-extended)
add_dependencies(cluster_tests edgewise-extended)

# These two are built with the tests, but run by hand.
edgewise_test_objects(soak_objects cluster/soak/*.cc edgewise::test_harness)
edgewise_link_tests(soak soak_objects)
edgewise_test_objects(benchmark_objects ../benchmarks/*.cc edgewise::test_harness)
edgewise_link_tests(cluster_benchmark benchmark_objects model)

if(WITH_CUDA)
  add_subdirectory(doubles)
  add_subdirectory(gpu)
endif()
