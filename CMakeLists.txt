cmake_minimum_required(VERSION 3.25)
project(edgewise VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Graph analytics on a cluster: above all, exact edge betweenness")

option(EDGEWISE_TESTS "Build the tests" OFF)
option(EDGEWISE_WERROR "Treat compiler warnings as errors" OFF)
option(EDGEWISE_UNITS "Compile the files of a folder together, which is much quicker" ON)
option(EDGEWISE_STATIC_GRPC "Link gRPC into the program, which then starts sooner" ON)
set(EDGEWISE_CUDA AUTO CACHE STRING "Build for GPUs: ON, OFF, or AUTO for wherever nvcc is found")
set(EDGEWISE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Toolchain.cmake)
include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Arrow.cmake)
include(cmake/Library.cmake)

# What the program loads only when it needs it. In a wheel, the package stands for the prefix.
set(MODULE_FOLDER $<$<BOOL:${SKBUILD}>:edgewise/>lib/edgewise)
set(CMAKE_BUILD_RPATH ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

# Each folder depends only on those before it, and coordinator and worker never on each other.
add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(graph)
add_subdirectory(device)
add_subdirectory(comms)
add_subdirectory(algorithms)
add_subdirectory(protocol)
add_subdirectory(coordinator)
add_subdirectory(worker)
add_subdirectory(clients/cpp)
add_subdirectory(clients/cli)

if(SKBUILD)
  add_subdirectory(clients/python)
else()
  add_subdirectory(examples)
  edgewise_warnings(edgewise-example)
  add_subdirectory(packaging)
endif()

if(EDGEWISE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
