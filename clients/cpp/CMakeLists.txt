edgewise_library(client
  SOURCES client.cc local_cluster.cc worker_processes.cc
  PRIVATE edgewise::coordinator edgewise::device edgewise::protocol edgewise::worker)
