edgewise_library(device SOURCES choice.cc host.cc PUBLIC edgewise::common)

if(WITH_CUDA)
  edgewise_sources(edgewise_device
    cuda/check.cc cuda/gpu.cc cuda/memory_pool.cc cuda/parts.cc cuda/survey.cc cuda/turns.cc)
  target_include_directories(edgewise_device SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  # Statically, so that the program starts on a machine with no part of CUDA.
  edgewise_link_unless_doubled(edgewise_device CUDA::cudart_static)

  string(REGEX MATCHALL "[0-9]+" architectures "${CMAKE_CUDA_ARCHITECTURES}")
  if(NOT architectures)
    message(FATAL_ERROR "List CMAKE_CUDA_ARCHITECTURES by number, such as 80-real;90.")
  endif()
  list(SORT architectures COMPARE NATURAL)
  list(GET architectures 0 oldest)
  target_compile_definitions(edgewise_device PRIVATE EDGEWISE_OLDEST_ARCHITECTURE=${oldest})
else()
  target_sources(edgewise_device PRIVATE cuda/survey_without_cuda.cc)
endif()
