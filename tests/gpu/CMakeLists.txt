# The same tests run on hardware, where there is some, and on the doubles.

edgewise_test_objects(kernel_tests kernels/*.cc)
edgewise_test_objects(find_rig find_rig.cc nlohmann_json::nlohmann_json)
set(on_ranks)
if(WITH_NCCL)
  edgewise_test_objects(rank_tests ranks/*.cc edgewise::test_harness)
  set(on_ranks rank_tests contract_tests scenarios edgewise::test_harness edgewise::ucx)
endif()

edgewise_test_objects(on_hardware on_hardware.cc CUDA::toolkit)
edgewise_test_program(gpu on_hardware find_rig kernel_tests ${on_ranks})

# The program for the bundle, which has no room for a second gRPC beside that of the tests.
add_executable(edgewise-bundled $<TARGET_OBJECTS:edgewise_main>)
target_link_libraries(edgewise-bundled PRIVATE edgewise::cli)
set_target_properties(edgewise-bundled PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests EXPORT_COMPILE_COMMANDS OFF)
add_dependencies(gpu_tests edgewise edgewise-bundled)

# edgewise_simulated_tests(NAME SIMULATION TRIALS library...)
function(edgewise_simulated_tests name simulation trials)
  edgewise_test_objects(${name}_rig on_doubles.cc CUDA::toolkit)
  target_compile_definitions(${name}_rig PRIVATE
    RANDOM_TRIALS=${trials}
    SIMULATED_PROGRAM="$<TARGET_FILE:edgewise-simulated>"
    NCCL_DOUBLE="$<$<BOOL:${WITH_NCCL}>:${PROJECT_BINARY_DIR}/tests/doubles/libnccl_double.so>")
  edgewise_test_program(${name} ${name}_rig ${simulation} ${simulation}_tests kernel_tests ${ARGN})
  set_target_properties(${name}_tests PROPERTIES HAS_CUDA_DOUBLES ON)
endfunction()

if(WITH_NCCL)
  edgewise_test_objects(simulated_only simulated/*.cc edgewise::test_harness edgewise_nccl_header)
  add_dependencies(simulated_only edgewise-simulated nccl_double)
  list(APPEND on_ranks simulated_only find_rig)
endif()
edgewise_simulated_tests(simulated simulation 12 ${on_ranks})

# Built with the tests, but run by hand.
edgewise_test_objects(warp_counts ../../benchmarks/warps/*.cc)
edgewise_link_tests(warp_benchmark warp_counts simulated_rig simulation)
set_target_properties(warp_benchmark PROPERTIES HAS_CUDA_DOUBLES ON)

if(NOT EDGEWISE_SANITIZE)
  edgewise_simulated_tests(simulated_asan simulation_asan 4)
  edgewise_simulated_tests(simulated_tsan simulation_tsan 2)
  set_target_properties(simulated_asan_rig simulated_tsan_rig PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
