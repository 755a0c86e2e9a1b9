// For formats that declare their vertices and their counts. Nothing of such a file goes into the
// graph until all of it has been read and found to be as declared, so a false count costs nothing.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graph/io/keeper.h"
#include "graph/io/reading.h"
#include "graph/numbering.h"

namespace edgewise::graph {

// The rows that a file may declare, before repeats are merged.
inline constexpr std::uint64_t kMaxDeclaredRows = 2 * std::uint64_t{kMaxEdges};

struct DeclaredCount {
  std::uint64_t value = 0;
  std::uint64_t line = 0;
  std::string_view noun;
  std::string_view plural;

  // Refuses one more than was declared. The message is for the line that holds it.
  void CheckRoomAfter(std::uint64_t held) const;
  // Refuses any other count, naming the line of the declaration.
  void Check(const std::string& file, std::uint64_t held) const;
};

enum class Way : std::uint8_t { kAsTheFile, kOneWay, kBothWays };

// What Gephi calls the type of an edge.
Way WayOfType(std::string_view cell);
bool IsTypeOfArc(std::string_view cell);
inline constexpr std::string_view kTypeOfArc = "Directed";

// What a file says of the direction of its edges.
enum class Direction : std::uint8_t {
  kUndirected,
  kDirected,
  kSymmetric,  // Undirected, and each edge stands for both arcs if the user wants it directed.
};

// The edges of one file, between vertices as the file numbers them.
class DeclaredEdges {
 public:
  // From the file's number to the graph's vertex.
  using Placer = std::function<VertexId(VertexId)>;

  // Which cells of a row the reader gives to the keeper, before it adds the edge. The ends and the
  // weight make up for what it does not.
  enum class Keeps : std::uint8_t { kNothing, kAttributes, kAll };

  explicit DeclaredEdges(Reading& reading, Keeps keeps = Keeps::kNothing);

  std::uint64_t size() const { return rows_.size(); }

  // `weight` is the text of the weight, if the edge has one.
  void Add(Edge edge, std::optional<std::string_view> weight, std::uint64_t line,
           Way way = Way::kAsTheFile);
  // The same, for a weight that has been parsed if it is wanted.
  void AddParsed(Edge edge, const std::optional<Decimal>& weight, std::uint64_t line,
                 Way way = Way::kAsTheFile);
  // The file has weights, though they may not be wanted.
  void NoteWeights() { has_weights_ = true; }
  // The file began with arcs, which are in the graph already.
  void NoteArcsBefore() { follows_arcs_ = true; }
  // For formats in which an edge may leave out its weight. Some edge must still have one.
  void set_default_weight(std::string_view weight) { default_weight_ = weight; }

  // A file with one-way edges is directed, and each of its other edges is then two arcs.
  void AddToGraph(const std::string& file, Direction direction, const Placer& place) &&;

 private:
  void SettleWeights(const std::string& file);
  void KeepEnds(std::uint32_t row, Edge edge);

  struct Weight {
    Decimal value;
    std::uint64_t line = 0;
  };

  Reading& reading_;
  Keeps keeps_;
  std::uint32_t first_row_ = 0;  // The keeper's.
  std::deque<Edge> rows_;        // These three shrink while the graph grows.
  std::deque<Way> ways_;
  std::deque<Weight> weights_;
  bool has_weights_ = false;
  bool follows_arcs_ = false;
  std::optional<std::string_view> default_weight_;
  std::optional<std::uint64_t> first_without_weight_;  // Its line.
};

// Adds vertices with the ids 1 to `count`. The file's text holds no more than `listed` of them.
DeclaredEdges::Placer AddNumberedVertices(Reading& reading, const std::string& file,
                                          const DeclaredCount& count, std::uint64_t listed,
                                          std::string_view prefix = "");

// Whether each of `count` vertices has a label of its own. If only some do, the user is told.
bool CanGoByLabels(Reading& reading, const std::string& file, std::span<const std::string> labels,
                   std::uint64_t count);

// Vertices that a file declares one by one, before or after the edges that name them.
class KeyedVertices {
 public:
  std::uint64_t declared() const { return order_.size(); }
  // These two are of all that were mentioned or declared.
  std::uint64_t size() const { return keys_.size(); }
  bool Has(std::string_view key) const { return numbering_.Has(key); }

  VertexId Mention(std::string_view key, std::uint64_t line);
  VertexId Declare(std::string_view key, std::string label = {});
  void Describe(Keeper& keeper, VertexId vertex, std::span<const Attribute> attributes);

  // Refuses an edge to a vertex that was never declared.
  void CheckAllDeclared(const std::string& file, std::string_view where) const;
  // Adds the declared vertices in their order, by their labels if they can, and then any others.
  DeclaredEdges::Placer AddToGraph(Reading& reading, const std::string& file) const;

 private:
  static constexpr std::uint64_t kDeclared = 0;

  IdTable keys_;
  Numbering numbering_{keys_};
  std::vector<std::uint64_t> first_lines_;  // By vertex: of its first mention, or kDeclared.
  std::vector<std::pair<std::uint32_t, VertexId>> described_;  // With the keeper's rows.
  std::vector<VertexId> order_;
  std::vector<std::string> labels_;  // In that order, of those that have one.
};

}  // namespace edgewise::graph
