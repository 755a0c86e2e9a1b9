edgewise_library(coordinator
  SOURCES
    coordinator.cc coordinator_effects.cc graph_store.cc job_steps.cc job_store.cc
    membership.cc result_table.cc
    planner/cut.cc planner/explain.cc planner/place.cc planner/split.cc
    scheduler/job_run.cc scheduler/job_tally.cc scheduler/residency.cc scheduler/scheduler.cc
    rpc/client_service.cc rpc/server.cc rpc/worker_service.cc
  PUBLIC edgewise::algorithms
  PRIVATE edgewise::device edgewise::protocol gRPC::grpc++_reflection)
