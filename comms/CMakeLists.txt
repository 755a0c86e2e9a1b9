edgewise_library(comms
  SOURCES
    peer_communicator.cc
    local/local_fabric.cc
    ucx/interfaces.cc ucx/ucx_communicator.cc ucx/ucx_worker.cc
  PUBLIC edgewise::common
  PRIVATE ucx::ucp ucx::ucs)
