# An algorithm is a folder here and a line in registry.cc, so the folders are not listed.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
if(NOT WITH_CUDA)
  list(FILTER sources EXCLUDE REGEX "/cuda/[^/]*$")
endif()
file(GLOB_RECURSE thrust_sources CONFIGURE_DEPENDS *.thrust.cc)
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS *.simd.cc) # Highway has each include itself.
list(REMOVE_ITEM sources ${thrust_sources} ${simd_sources})

# Thrust is slow to read, so the files that use it are one unit, whatever their folders.
edgewise_unit(on_host thrust.cc ${thrust_sources})
list(TRANSFORM THRUST_FOLDERS PREPEND -isystem OUTPUT_VARIABLE thrust_flags)
set_source_files_properties(${on_host} PROPERTIES
  COMPILE_OPTIONS "${thrust_flags}" COMPILE_DEFINITIONS THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)

edgewise_library(algorithms HOT
  SOURCES ${sources}
  ALONE ${on_host} ${simd_sources}
  PUBLIC edgewise::comms edgewise::graph
  PRIVATE hwy::hwy TBB::tbb)

if(WITH_CUDA)
  file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS *.cu)
  edgewise_unit(on_cuda thrust.cu ${thrust_sources})
  edgewise_library(device_code HOT ALONE ${device_sources} ${on_cuda} PRIVATE edgewise::algorithms)
  # fmt 9 takes nvcc for a compiler without constexpr, and then contradicts itself.
  target_compile_definitions(edgewise_device_code PRIVATE EDGEWISE_FOR_CUDA FMT_USE_CONSTEXPR=1)
  edgewise_link_unless_doubled(edgewise_algorithms edgewise::device_code)
endif()
