// The part of an upload that holds what a graph keeps of its input.
#pragma once

#include <filesystem>

#include "edgewise/v1/edgewise.pb.h"
#include "graph/kept_input.h"
#include "protocol/stream.h"

namespace edgewise::protocol {

// Returns false if the sink has closed.
bool WriteKeptInput(const graph::KeptInput& kept, const Sink<v1::UploadGraphRequest>& sink);

// Refuses each chunk as soon as it goes past what the header declares.
class KeptReceiver {
 public:
  KeptReceiver(const v1::GraphHeader& header, std::filesystem::path folder);

  void Take(const v1::InputRowChunk& chunk);
  void Take(const v1::ColumnChunk& chunk);

  graph::KeptInput Finish() &&;

 private:
  struct OpenColumn {
    std::string name;
    bool of_vertices = false;
    Spool offsets;
    Spool text;
    std::string type;
  };

  void CloseColumn();

  const std::filesystem::path folder_;
  const std::uint64_t row_count_;
  const std::uint64_t vertex_count_;
  graph::KeptInput kept_;
  Spool rows_;
  std::optional<OpenColumn> column_;
};

}  // namespace edgewise::protocol
