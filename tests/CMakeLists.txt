find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

edgewise_library(test_support
  SOURCES support/files.cc support/graphs.cc support/process.cc support/scores.cc
  PUBLIC edgewise::algorithms GTest::gmock_main)
add_dependencies(edgewise_test_support edgewise edgewise-example)
target_compile_definitions(edgewise_test_support PRIVATE
  EDGEWISE_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" EDGEWISE_SOURCE="${PROJECT_SOURCE_DIR}")

# edgewise_tests(FOLDER library...) makes the program FOLDER_tests from the files in that folder.
function(edgewise_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(${folder}_tests ${sources})
  target_include_directories(${folder}_tests PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${folder}_tests PRIVATE edgewise::test_support ${ARGN})
  target_compile_options(${folder}_tests PRIVATE -O1) # Builds much sooner.
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  edgewise_warnings(${folder}_tests)
  # The timeout only turns a hang into a failure.
  gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}/ NO_PRETTY_VALUES
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

edgewise_tests(common)
edgewise_tests(graph ZLIB::ZLIB)
edgewise_tests(device edgewise::device)
edgewise_tests(comms edgewise::comms)
edgewise_tests(algorithms hwy::hwy)
edgewise_tests(protocol edgewise::protocol)
edgewise_tests(coordinator edgewise::coordinator edgewise::protocol gRPC::grpc++_reflection)
edgewise_tests(worker edgewise::worker)
edgewise_tests(clients edgewise::cli nlohmann_json::nlohmann_json)
edgewise_tests(cluster edgewise::client edgewise::coordinator edgewise::worker nlohmann_json::nlohmann_json)
