# messages.h needs no library. This one is for the few files that talk to the network.
edgewise_library(protocol
  SOURCES
    address.cc api_codec.cc channel.cc graph_codec.cc job_codec.cc kept_codec.cc rows_codec.cc rpc.cc
    secrets.cc status_json.cc table_codec.cc worker_codec.cc
  PUBLIC edgewise::graph edgewise::proto nlohmann_json::nlohmann_json
  PRIVATE OpenSSL::Crypto $<TARGET_NAME_IF_EXISTS:absl::log_globals>)
