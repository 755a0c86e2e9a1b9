# Finds nvcc and NCCL's header. Sets WITH_CUDA and WITH_NCCL, which common/features.h hands to code.

set(WITH_CUDA false)
set(WITH_NCCL false)
if(NOT EDGEWISE_CUDA)
  return()
endif()
string(TOUPPER ${EDGEWISE_CUDA} cuda_wish)

# Says what the build goes without, or stops if that was required.
function(edgewise_go_without what remedy)
  if(NOT cuda_wish STREQUAL AUTO)
    message(FATAL_ERROR "EDGEWISE_CUDA is ${EDGEWISE_CUDA}, but ${what} was not found: ${remedy}.")
  endif()
  message(STATUS "Building without ${what}; to have it, ${remedy}.")
endfunction()

find_package(CUDAToolkit 12.0 QUIET)
if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
  edgewise_go_without("CUDA 12 or later" "put nvcc on the PATH, or set CUDAToolkit_ROOT")
  return()
endif()
set(WITH_CUDA true)

if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
# Machine code for both, and PTX for the second, from which later devices get theirs.
set(CMAKE_CUDA_ARCHITECTURES "80-real;90" CACHE STRING "CUDA architectures to build for")
set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
enable_language(CUDA)
set(CMAKE_CUDA_STANDARD 20)
# CMake 3.25 does not know the flag.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_RUNTIME_LIBRARY None) # edgewise::device links it.
# Without fused multiply-adds, all architectures round alike.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--extended-lambda;--expt-relaxed-constexpr>")
# Each of Thrust's kernels is there three times, and would make a quarter of the program.
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>")

# Links `library` with every program that uses `target`, but for tests that bring a double of it.
function(edgewise_link_unless_doubled target library)
  target_link_libraries(${target} INTERFACE
    "$<LINK_ONLY:$<$<NOT:$<BOOL:$<TARGET_PROPERTY:HAS_CUDA_DOUBLES>>>:${library}>>")
endfunction()

find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
if(NCCL_INCLUDE_DIR)
  set(WITH_NCCL true)
else()
  edgewise_go_without("NCCL's header" "install it, or set NCCL_INCLUDE_DIR")
endif()
