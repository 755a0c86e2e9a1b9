edgewise_library(client
  SOURCES
    client.cc connection.cc direct_service.cc embedded_worker.cc grpc_service.cc local_cluster.cc
    worker_processes.cc
  PRIVATE edgewise::coordinator_io edgewise::dashboard edgewise::worker)
