edgewise_library(comms HOT
  SOURCES
    config_file.cc groups.cc peer_communicator.cc sealed_transport.cc striped_transport.cc
    local/local_fabric.cc local/lone_communicator.cc local/socket_transport.cc
  PUBLIC edgewise::device
  PRIVATE OpenSSL::Crypto tomlplusplus::tomlplusplus)

# Apart, since loading UCX hooks signals and the allocator, which Python's process must be spared.
edgewise_library(ucx HOT
  SOURCES ucx/interfaces.cc ucx/ucx_communicator.cc ucx/ucx_worker.cc
  PUBLIC edgewise::comms
  PRIVATE ucx::ucp ucx::ucs)

if(WITH_NCCL)
  # Only the header: the library is loaded at run time.
  add_library(edgewise_nccl_header INTERFACE)
  target_include_directories(edgewise_nccl_header SYSTEM INTERFACE ${NCCL_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
  edgewise_sources(edgewise_comms nccl/library.cc nccl/nccl_communicator.cc nccl/nccl_link.cc)
  target_link_libraries(edgewise_comms PRIVATE edgewise_nccl_header ${CMAKE_DL_LIBS})
else()
  target_sources(edgewise_comms PRIVATE nccl/library_without_nccl.cc)
endif()
