edgewise_library(worker
  SOURCES executor.cc partial_sums.cc worker.cc rpc/session.cc
  PUBLIC edgewise::algorithms edgewise::comms
  PRIVATE edgewise::protocol)
