# Stand-ins for a GPU: a warp executor, and doubles of the CUDA runtime and of NCCL. A program that
# links them has the property HAS_CUDA_DOUBLES, which keeps the real ones out.

find_package(Boost REQUIRED COMPONENTS context)

add_library(doubles_settings INTERFACE)
target_include_directories(doubles_settings
  INTERFACE include ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(doubles_settings SYSTEM INTERFACE ${THRUST_FOLDERS})
target_compile_definitions(doubles_settings INTERFACE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
# With assertions, every subscript in a kernel is checked.
target_compile_options(doubles_settings INTERFACE -O2 -UNDEBUG)

function(edgewise_double name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;FLAGS")
  add_library(${name} OBJECT ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE doubles_settings)
  target_compile_options(${name} PRIVATE ${ARG_FLAGS})
  edgewise_warnings(${name})
endfunction()

# edgewise_simulation(NAME FLAGS for kernels... EXECUTOR_FLAGS ...) makes the library NAME.
function(edgewise_simulation name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "FLAGS;EXECUTOR_FLAGS")
  edgewise_double(${name}_kernels SOURCES kernels_on_host.cc FLAGS ${ARG_FLAGS} -DEDGEWISE_PROBED)
  edgewise_double(${name}_executor SOURCES warps/executor.cc warps/fiber.cc warps/meter.cc
    FLAGS ${ARG_EXECUTOR_FLAGS} -DEDGEWISE_PROBED)
  edgewise_double(${name}_tests SOURCES warps/executor_test.cc FLAGS ${ARG_FLAGS})
  add_library(${name} INTERFACE)
  target_sources(${name} INTERFACE
    $<TARGET_OBJECTS:${name}_kernels> $<TARGET_OBJECTS:${name}_executor> $<TARGET_OBJECTS:doubles_runtime>
    $<TARGET_OBJECTS:doubles_programs>)
  target_link_libraries(${name} INTERFACE Boost::context)
  # The double of NCCL calls that of the runtime.
  target_link_options(${name} INTERFACE ${ARG_FLAGS} LINKER:--export-dynamic)
endfunction()

edgewise_double(doubles_runtime SOURCES cuda/machine.cc cuda/runtime.cc thrust_on_host.cc)
# What nvcc would make of the partitioned algorithms. They are linted as the host's.
file(GLOB_RECURSE programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/algorithms/*.thrust.cc)
edgewise_unit(programs thrust.cc ${programs})
edgewise_double(doubles_programs SOURCES ${programs} FLAGS -O1 -DEDGEWISE_FOR_CUDA -DEDGEWISE_PROBED)
target_include_directories(doubles_programs PRIVATE ${PROJECT_BINARY_DIR}/generated)
set_target_properties(doubles_programs PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
edgewise_simulation(simulation)
if(NOT EDGEWISE_SANITIZE)
  set(address -fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
  edgewise_simulation(simulation_asan FLAGS ${address} EXECUTOR_FLAGS ${address})
  edgewise_simulation(simulation_tsan FLAGS -fsanitize=thread -g1 EXECUTOR_FLAGS -DTELL_TSAN)
  # Lint each file once.
  set_target_properties(
    simulation_asan_kernels simulation_asan_executor simulation_asan_tests
    simulation_tsan_kernels simulation_tsan_executor simulation_tsan_tests
    PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

if(WITH_NCCL)
  add_library(nccl_double MODULE nccl/board.cc nccl/member.cc nccl/nccl.cc)
  target_link_libraries(nccl_double PRIVATE doubles_settings edgewise_nccl_header)
  edgewise_warnings(nccl_double)
endif()

# The whole program, on the doubles.
add_executable(edgewise-simulated $<TARGET_OBJECTS:edgewise_main>)
target_link_libraries(edgewise-simulated PRIVATE simulation edgewise::cli)
set_target_properties(edgewise-simulated PROPERTIES
  HAS_CUDA_DOUBLES ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} EXPORT_COMPILE_COMMANDS OFF)
