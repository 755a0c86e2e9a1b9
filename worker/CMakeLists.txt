edgewise_library(worker
  SOURCES
    equipment.cc executor.cc executor_batches.cc executor_data.cc executor_rounds.cc
    order_queue.cc partial_sums.cc succession.cc worker.cc
  PUBLIC edgewise::algorithms edgewise::comms
  PRIVATE absl::cleanup)

# The part that sees gRPC.
edgewise_library(worker_io SOURCES rpc/session.cc PUBLIC edgewise::worker edgewise::protocol)
