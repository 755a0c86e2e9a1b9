// Graphs on the client's side: reading them from files, and building them from rows.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace edgewise {

namespace graph {
struct GraphAccess;
struct LabeledGraph;
}  // namespace graph

enum class WeightKind {
  kNone,
  kExact,    // Decimals, summed without rounding: 0.1 + 0.2 ties with 0.3.
  kRounded,  // Doubles, whose sums tie within a tolerance.
};

struct GraphInfo {
  std::string name;  // On a cluster; empty before the graph is uploaded.
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;  // Self loops are in, merged repeats are out.
  bool directed = false;
  WeightKind weights = WeightKind::kNone;
  // What it has kept of its input, and whether that says where edges and vertices lie on a map.
  std::vector<std::string> edge_columns;
  std::vector<std::string> vertex_columns;
  bool places_edges = false;
  bool places_vertices = false;
};

// An immutable graph with text ids, ready to upload. Copies share their data.
class Graph {
 public:
  GraphInfo info() const;

 private:
  friend struct graph::GraphAccess;
  explicit Graph(std::shared_ptr<const graph::LabeledGraph> data) : data_(std::move(data)) {}

  std::shared_ptr<const graph::LabeledGraph> data_;
};

// For ids that differ only in case, in blanks, in their Unicode form, or as 2 and 2.0 do.
enum class IdRule {
  kUnset,  // Two such ids are an error.
  kExact,  // They are two vertices.
  kLoose,  // They are one, as it was first spelled.
};

// The weight of an edge that several rows name.
enum class RepeatRule {
  kUnset,  // The least. An algorithm that takes weights as strengths then refuses the graph.
  kMin,
  kMax,
  kSum,
};

struct GraphOptions {
  bool directed = false;
  bool weighted = false;
  bool multigraph = false;  // Keep repeated edges apart, instead of merging them.
  IdRule ids = IdRule::kUnset;
  RepeatRule repeats = RepeatRule::kUnset;
};

// Builds a graph from rows by the same rules as ReadGraph. Vertices are ordered as first named.
class GraphBuilder {
 public:
  explicit GraphBuilder(const GraphOptions& options = {});
  GraphBuilder(GraphBuilder&&) noexcept;
  GraphBuilder& operator=(GraphBuilder&&) noexcept;
  ~GraphBuilder();

  void AddVertex(std::string_view id);
  void AddEdge(std::string_view source, std::string_view target);
  // The weight is decimal text, such as "0.1" or "25e-3".
  void AddEdge(std::string_view source, std::string_view target, std::string_view weight);
  // The weight stands for the shortest decimal that reads back as this double.
  void AddEdge(std::string_view source, std::string_view target, double weight);

  // Returns the graph so far, and starts an empty one.
  Graph Build();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// What is left unset, the files must say. A column is a name in the header, or a position from 1.
struct ReadOptions {
  std::optional<bool> directed;  // When unset, as the format states, or else undirected.
  bool weighted = false;         // Implied by weight_column.
  bool multigraph = false;
  std::string format;             // Such as "edgelist", "metis" or "graphml".
  std::optional<char> delimiter;  // ' ' stands for any run of spaces and tabs.
  std::optional<bool> header;
  std::string source_column;
  std::string target_column;
  std::string weight_column;
  std::string vertices_file;  // An id a line. These vertices come first, and may have no edges.
  std::string encoding;       // As iconv names it, such as "shift_jis".
  std::optional<char> decimal_mark;  // '.' or ','. The other one may then separate thousands.
  std::optional<std::uint64_t> skip_lines;  // Of a title, at the top of each edge list.
  IdRule ids = IdRule::kUnset;
  RepeatRule repeats = RepeatRule::kUnset;
  std::optional<bool> comments;     // Whether lines that start with # or % are comments.
  std::optional<bool> zero_edges;   // Whether a 0 that a sparse matrix stores is an edge.
  bool weighted_if_stated = false;  // The graph is weighted if the files have weights.
  // Of edges and of vertices, for ResultOptions. {"all"} stands for all.
  std::vector<std::string> keep_columns;
  bool keep_columns_if_named = false;  // Keep all, if the files name more than ends and weights.
  std::stop_token stop;                // Ends the reading with an Error.
  int threads = 0;                     // At most, for large files. 0 stands for all usable cores.
};

struct ReadResult {
  Graph graph;
  std::uint64_t self_loops = 0;
  std::uint64_t repeated_edges = 0;   // Rows that name the ends of an earlier row.
  std::vector<std::string> notes;     // What was read, merged or left out.
  std::vector<std::string> warnings;  // That the graph has no edges. Doubts are errors.
  std::string format;                 // Of the files, or "mixed" if they differ.
  bool weights_left_out = false;      // The files have weights, which were not asked for.
};

// Reads files, folders and archives as one graph; "-" is standard input.
// What cannot be read, or can be read in two ways, throws an Error that names its file and line.
ReadResult ReadGraph(const std::vector<std::string>& paths, const ReadOptions& options = {});

// Vertices named by id. Where they came from a file, errors can name the line.
struct VertexList {
  std::vector<std::string> ids;
  std::string file;
  std::vector<std::uint64_t> lines;  // One for each id, or none.
  bool first_may_be_header = false;  // It is one, unless the graph has such a vertex.
};

// Reads an id a line, or the column of ids in a table with a header.
VertexList ReadVertexList(const std::string& path, const std::string& encoding = "");

}  // namespace edgewise
