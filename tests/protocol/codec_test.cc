#include <gtest/gtest.h>

#include <cmath>

#include "protocol/address.h"
#include "protocol/graph_codec.h"
#include "protocol/job_codec.h"
#include "protocol/worker_codec.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

// Holds a stream, and checks that no message comes near gRPC's limit of 4 MiB.
template <typename Message>
struct Wire {
  std::vector<Message> messages;
  std::size_t next = 0;

  bool Write(const Message& message) {
    EXPECT_LT(message.ByteSizeLong(), 3 << 19);
    messages.push_back(message);
    return true;
  }
  bool Read(Message* message) {
    if (next == messages.size()) return false;
    *message = messages[next++];
    return true;
  }
};

using Upload = Wire<v1::UploadGraphRequest>;

Upload UploadOf(const graph::LabeledGraph& graph) {
  Upload wire;
  protocol::WriteGraph(graph, {}, protocol::SinkOf<v1::UploadGraphRequest>(wire));
  return wire;
}

graph::FrozenGraph Receive(Upload wire, const std::string& folder = "") {
  const auto source = protocol::SourceOf<v1::UploadGraphRequest>(wire);
  return protocol::ReadGraphBody(protocol::ReadHeader(source), source, folder);
}

TEST(Upload, OfALargeGraphArrivesWholeInBoundedMessages) {
  graph::LabeledGraph graph = WithIds(Grid(500));
  for (int i = 0; i < 100; ++i) graph.ids.Append(std::string(graph::kMaxIdBytes - i, 'x'));
  graph.topology.vertex_count = graph.ids.size();
  const std::size_t edges = graph.topology.edges.size();
  graph.origins = {{{"a.csv", 0}}, std::vector(edges, ~std::uint64_t{0})};
  for (const graph::Weights& weights :
       {graph::Weights(graph::ExactWeights{std::vector(edges, std::int64_t{1} << 42U), -3}),
        graph::Weights(graph::RoundedWeights{std::vector(edges, 0.1)})}) {
    graph.topology.weights = weights;
    const Scratch folder;
    const graph::FrozenGraph received = Receive(UploadOf(graph), folder.Path(""));
    EXPECT_TRUE(received.topology.Thaw() == graph.topology);
    EXPECT_EQ(received.ids[250'099], graph.ids[250'099]);
    EXPECT_TRUE(received.lines.Copy() == graph.origins.lines);
    EXPECT_EQ(received.files.at(0).name, "a.csv");
    EXPECT_TRUE(folder.Names().empty());
  }
}

TEST(Upload, IsNotTrusted) {
  graph::LabeledGraph square = WithIds(Grid(2));
  square.topology.weights = graph::ExactWeights{{1, 2, 3, 4}};
  const auto refused = [&](std::string_view message, const auto& spoil) {
    Upload wire = UploadOf(square);
    spoil(wire.messages, *wire.messages[1].mutable_vertices(), *wire.messages[2].mutable_edges());
    return Rejects(message, [&] { Receive(wire); });
  };
  EXPECT_TRUE(
      refused("start with its header", [](auto& all, auto&, auto&) { all.erase(all.begin()); }));
  EXPECT_TRUE(refused("declares 4 vertices and 4 edges, but holds 4 and 0",
                      [](auto& all, auto&, auto&) { all.pop_back(); }));
  EXPECT_TRUE(
      refused("but holds 4 and 8", [](auto& all, auto&, auto&) { all.push_back(all.back()); }));
  EXPECT_TRUE(refused("at most", [](auto& all, auto&, auto&) {
    all[0].mutable_header()->mutable_graph()->set_vertices(1ULL << 32U);
  }));
  EXPECT_TRUE(refused("two vertices have the id 'v0'",
                      [](auto&, auto& vertices, auto&) { vertices.set_ids(1, "v0"); }));
  EXPECT_TRUE(
      refused("id is empty", [](auto&, auto& vertices, auto&) { vertices.set_ids(1, ""); }));
  EXPECT_TRUE(
      refused("names vertex 4", [](auto&, auto&, auto& edges) { edges.set_targets(0, 4); }));
  EXPECT_TRUE(refused("each edge needs", [](auto&, auto&, auto& edges) { edges.add_targets(0); }));
  EXPECT_TRUE(
      refused("each edge needs", [](auto&, auto&, auto& edges) { edges.clear_weight_units(); }));
  EXPECT_TRUE(
      refused("not negative", [](auto&, auto&, auto& edges) { edges.set_weight_units(0, -1); }));
  EXPECT_TRUE(refused("63 bits", [](auto&, auto&, auto& edges) {
    edges.set_weight_units(0, graph::kMaxTotalUnits);
  }));
  EXPECT_TRUE(refused("1 line number", [](auto&, auto&, auto& edges) { edges.add_lines(1); }));

  for (const int exponent : {327, -327, std::numeric_limits<int>::min()}) {
    EXPECT_TRUE(refused("exponent must be from -326 to 326", [&](auto& all, auto&, auto&) {
      all[0].mutable_header()->set_weight_exponent(exponent);
    }));
  }
  EXPECT_TRUE(refused("'4e308' is outside the range", [](auto& all, auto&, auto&) {
    all[0].mutable_header()->set_weight_exponent(308);
  }));
  square.topology.weights = graph::RoundedWeights{{1, 2, 3, std::nan("")}};
  EXPECT_TRUE(Rejects("finite", [&] { Receive(UploadOf(square)); }));
}

TEST(Upload, OfZonesAndKeptColumnsIsNotTrusted) {
  graph::LabeledGraph path = WithIds(ChainOfBundles(1, 1, false));
  path.zones = {1};
  path.kept = {SharedArray(std::vector<graph::InputRow>{{{{0}, {}}}}),
               {{"name", graph::FreezeText({{0, 4}, "Mill"})}}};
  EXPECT_EQ(Pack(Receive(UploadOf(path)).kept), Pack(path.kept));
  // After the header, the vertices and the edges come the zones, the rows and the column.
  const auto refused = [&](std::string_view message, const auto& spoil) {
    Upload wire = UploadOf(path);
    spoil(wire.messages);
    return Rejects(message, [&] { Receive(wire); });
  };
  EXPECT_TRUE(
      refused("zones must be", [](auto& all) { all[3].mutable_zones()->set_vertices(0, 2); }));
  EXPECT_TRUE(refused("zones must be", [](auto& all) { all.push_back(all[3]); }));
  EXPECT_TRUE(
      refused("graph lacks", [](auto& all) { all[4].mutable_input_rows()->set_edges(0, ~0U); }));
  EXPECT_TRUE(
      refused("graph lacks", [](auto& all) { all[4].mutable_input_rows()->set_edges(1, 1); }));
  EXPECT_TRUE(refused("more than the 1 input row", [](auto& all) { all.push_back(all[4]); }));
  EXPECT_TRUE(refused("less than the 1 input row",
                      [](auto& all) { all[4].mutable_input_rows()->clear_edges(); }));
  EXPECT_TRUE(refused("has its name", [](auto& all) { all[5].mutable_column()->clear_name(); }));
  EXPECT_TRUE(
      refused("more than its 1 cell", [](auto& all) { all[5].mutable_column()->add_cells(); }));
  EXPECT_TRUE(
      refused("needs 2 cells", [](auto& all) { all[5].mutable_column()->set_of_vertices(true); }));
  EXPECT_TRUE(refused("a name of its own", [](auto& all) { all.push_back(all[5]); }));
}

TEST(Upload, ThatNeverEndsIsRefusedAsSoonAsItIsPastALimit) {
  v1::GraphHeader header;
  header.mutable_graph()->set_edges(10);
  const auto refused = [&](std::string_view message, int most_parts, const auto& fill) {
    int parts = 0;
    const protocol::Source<v1::UploadGraphRequest> endless = [&](v1::UploadGraphRequest& part) {
      part.Clear();
      fill(part);
      return ++parts <= most_parts;
    };
    return Rejects(message, [&] { protocol::ReadGraphBody(header, endless); });
  };
  EXPECT_TRUE(refused("more line numbers than its 10 edges", 11,
                      [](auto& part) { part.mutable_edges()->add_lines(1); }));
  EXPECT_TRUE(refused("files can have 16.0 MiB at most", 16, [](auto& part) {
    part.mutable_file()->set_name(std::string(1 << 20, 'x'));
  }));
}

TEST(Upload, HasARepeatedIdFoundAmongMillions) {
  graph::LabeledGraph graph;
  for (int i = 0; i < 2'200'000; ++i) graph.ids.Append(std::to_string(i));
  graph.ids.Append("1234567");
  graph.topology.vertex_count = graph.ids.size();
  EXPECT_TRUE(Rejects("two vertices have the id '1234567'", [&] { Receive(UploadOf(graph)); }));
}

TEST(Submission, WithAMillionSourcesArrivesWholeInBoundedMessages) {
  VertexList list{.file = "sources.txt"};
  for (std::uint64_t i = 1; i <= 1'000'000; ++i) {
    list.ids.push_back(std::to_string(i));
    list.lines.push_back(i);
  }
  Wire<v1::JobRequest> wire;
  protocol::WriteJob(AlgorithmJob("betweenness", "g", {{"sources", list}, {"endpoints", true}}),
                     ExplainFormat::kDot, protocol::SinkOf<v1::JobRequest>(wire));
  const protocol::JobRequest received = protocol::ReadJob(protocol::SourceOf<v1::JobRequest>(wire));

  const Options& options = std::get<RunAlgorithm>(received.job.steps.at(1).action).options;
  const auto& sources = std::get<VertexList>(options.at("sources"));
  EXPECT_TRUE(sources.ids == list.ids && sources.lines == list.lines && sources.file == list.file);
  EXPECT_TRUE(std::get<bool>(options.at("endpoints")));
  EXPECT_EQ(received.format, ExplainFormat::kDot);
}

TEST(Payload, OfAnySizeArrivesWholeInBoundedMessages) {
  for (const std::size_t size : {0, 1 << 20, 5'000'000}) {
    Bytes bytes(size);
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::byte>(i % 251);
    Wire<internal::Chunk> wire;
    protocol::WritePayload({Epoch{1}, JobId{2}, TaskId{3}}, Parcel::Of(bytes),
                           protocol::SinkOf<internal::Chunk>(wire));

    const Scratch folder;
    const auto source = protocol::SourceOf<internal::Chunk>(wire);
    const protocol::Payload received = protocol::ReadPayload(source);
    EXPECT_TRUE(Unpack<SharedBytes>(received.data, folder.Path("")).Copy() == bytes);
    wire.next = 0;
    EXPECT_TRUE(protocol::ReadPayload(source).Whole() == Pack(bytes));
    EXPECT_EQ(received.key.task, TaskId{3});
  }
}

TEST(Address, IsAHostAndAPort) {
  for (const char* text : {"127.0.0.1:0", "127.9.9.9:65535", "[::1]:8790", "localhost:1"}) {
    EXPECT_EQ(protocol::Address::Parse(text).ToString(), text);
    EXPECT_TRUE(protocol::Address::Parse(text).IsLoopback()) << text;
  }
  for (const char* text : {"0.0.0.0:1", "[::]:1", "127.0.0.1.example:1"})
    EXPECT_FALSE(protocol::Address::Parse(text).IsLoopback()) << text;
  for (const char* text : {"", "host", "8790", ":8790", "host:", "host:65536", "host:-1", "::1:80",
                           "http://host:80"}) {
    EXPECT_TRUE(Rejects("HOST:PORT", [&] { protocol::Address::Parse(text); })) << text;
  }
}

TEST(Hello, HasHostMemoryOnlyIfItWasGivenSome) {
  for (const auto memory : {std::optional<std::uint64_t>(), std::optional<std::uint64_t>(7)}) {
    const protocol::Hello hello{.host_memory = memory};
    EXPECT_EQ(protocol::Decode(protocol::Encode(hello).hello()).host_memory, memory);
  }
}

}  // namespace
}  // namespace edgewise::test
