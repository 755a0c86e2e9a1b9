edgewise_library(coordinator
  SOURCES
    activity.cc admission.cc control.cc coordinator.cc coordinator_cluster.cc coordinator_graphs.cc
    coordinator_jobs.cc coordinator_keeping.cc coordinator_workers.cc graph_store.cc job_store.cc
    job_work.cc membership.cc part_store.cc
    planner/explain.cc planner/place_and_cut.cc planner/split.cc
    scheduler/job_run.cc scheduler/job_steps.cc scheduler/job_tally.cc scheduler/value_cache.cc
    scheduler/scheduler.cc scheduler/scheduler_events.cc scheduler/scheduler_memory.cc
    steps/bind.cc steps/bound_job.cc steps/check.cc steps/result_rows.cc steps/result_table.cc
    steps/stages.cc steps/subgraph.cc
  PUBLIC edgewise::algorithms absl::flat_hash_map absl::inlined_vector absl::node_hash_map)

# The parts that see protobuf and gRPC.
edgewise_library(coordinator_io
  SOURCES
    rpc/client_service.cc rpc/guard.cc rpc/server.cc rpc/worker_service.cc
    store/checkpoint_shelf.cc store/database.cc store/migration.cc store/record_file.cc
    store/state_folder.cc store/state_layout.cc store/state_reader.cc store/stored_files.cc
    store/stored_graph.cc store/stored_rows.cc
  PUBLIC edgewise::coordinator edgewise::protocol
  PRIVATE gRPC::grpc++_reflection OpenSSL::Crypto SQLite::SQLite3 ZLIB::ZLIB)

add_subdirectory(dashboard)
