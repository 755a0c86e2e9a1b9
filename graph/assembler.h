// Turns rows into a graph: numbers the ids, merges repeats, and settles the weights.
// Every way of making a graph goes through here, so those rules exist once.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "edgewise/graph.h"
#include "graph/labeled_graph.h"
#include "graph/lookalikes.h"
#include "graph/numbering.h"
#include "graph/row_tracker.h"

namespace edgewise::graph {

struct AssembledGraph {
  LabeledGraph graph;
  std::uint64_t self_loops = 0;
  std::uint64_t repeated_edges = 0;
  std::uint64_t merged_ids = 0;
  std::vector<RowEdge> tracked;               // By row, if they were tracked.
  std::vector<VertexId> renumbered;           // If ids were merged: what each vertex has become.
  std::optional<EdgeId> first_rounded_float;  // The weight that keeps the graph from being exact.
};

// Rows in a run of lines, whose ids are numbers.
struct NumberedRows {
  struct Ids {
    std::uint64_t source = 0;
    std::uint64_t target = 0;
  };

  std::size_t size() const { return ids.size(); }

  std::vector<Ids> ids;
  std::vector<Decimal> weights;  // If the graph has any.
  std::vector<Edge> known_ends;
};

// Refuses a rule for repeats that would have nothing to do.
void CheckRepeatRule(const GraphOptions& options);

// Each `line` is of the file that began last. Without files it counts rows from 1, or is 0.
class GraphAssembler {
 public:
  // 0 threads stands for all usable cores.
  explicit GraphAssembler(const GraphOptions& options, int threads = 0)
      : options_(options), threads_(threads) {}
  GraphAssembler(const GraphAssembler&) = delete;
  GraphAssembler& operator=(const GraphAssembler&) = delete;

  const GraphOptions& options() const { return options_; }
  // Worth asking only for a large graph.
  std::size_t threads();
  // Only before the first edge.
  void set_directed(bool directed) { options_.directed = directed; }
  void set_weighted(bool weighted) { options_.weighted = weighted; }
  void TrackRows() { tracker_.emplace(); }
  std::uint32_t tracked_rows() const { return tracker_ ? tracker_->size() : 0; }

  // The graph is undirected after all, if each edge stands both ways with one weight.
  void DropDirectionIfSymmetric() { may_be_symmetric_ = true; }

  void BeginFile(std::string_view name, bool has_rows = false);
  // Makes room for so many rows at once. A pager then need not hold them; see PassThrough.
  void Expect(std::uint64_t count);

  // Each returns the vertex that has the id, which may be an old one.
  VertexId AddVertex(std::string_view id, std::uint64_t line = 0);
  VertexId AddVertex(std::uint64_t id);
  // Ends are known by nothing but their spelling, and so fall under the rule for ids.
  VertexId AddEnd(std::string_view id, std::uint64_t line);
  Edge AddEnds(std::string_view source, std::string_view target, std::uint64_t line);

  // A weighted graph takes a weight with every edge, and any other takes none.
  void AddEdge(std::string_view source, std::string_view target,
               const std::optional<Decimal>& weight, std::uint64_t line = 0);
  void AddEdge(Edge edge, const std::optional<Decimal>& weight, std::uint64_t line = 0);

  // The same for many rows that are not tracked, in three steps. Threads may take the first two
  // together: the first as they meet an id, so that it is at hand for the second, which catches up
  // with the rows.
  [[gnu::always_inline]] void Prefetch(std::uint64_t id) const { numbering_->Prefetch(id); }
  void FindKnownEnds(NumberedRows& rows) const;
  void AddEdges(const NumberedRows& more, std::uint64_t first_line);

  // Those so far. Some repeats may have been merged.
  std::span<const Edge> Edges();
  std::string_view IdOf(VertexId v) const { return result_.graph.ids[v]; }
  VertexId vertex_count() const { return result_.graph.ids.size(); }

  AssembledGraph Finish() &&;

 private:
  static constexpr std::size_t kFirstMerge = std::size_t{1} << 22U;

  struct WaitingEnd {
    std::uint64_t number = 0;  // The id, or where it starts in the waiting text.
    std::size_t size = 0;      // Of that text. 0 for a number.
    std::uint64_t line = 0;
  };

  // The line on which each vertex was first named, in about a byte each.
  class FirstLines {
   public:
    // All vertices below `count` that have no line yet get this one.
    void Extend(VertexId count, std::uint64_t line);
    std::uint64_t Of(VertexId v) const;

   private:
    static constexpr std::uint8_t kGoesOn = 255;

    std::deque<std::uint8_t> steps_;
    VertexId count_ = 0;
    std::uint64_t line_ = 0;
  };

  std::vector<Edge>& rows() { return result_.graph.topology.edges; }
  void CheckWeight(const std::optional<Decimal>& weight) const;
  void EndRow(const std::optional<Decimal>& weight, std::uint64_t line);
  void AddWeight(const Decimal& weight, std::uint64_t line_of_all);
  bool PassThroughRows(bool is_in_order);
  void MergeRepeatsIfDue();
  void PlaceWaitingRows();
  void SettleLookalikes();
  [[noreturn]] void RejectLookalike(Lookalike pair) const;
  void SettleDirection();
  void MergeRepeats();
  void NoteMergedRepeat(EdgeId repeat);
  bool IsMirror(EdgeId first, EdgeId repeat);
  void MergeWeights(EdgeId first, EdgeId repeat);

  GraphOptions options_;
  int threads_;
  AssembledGraph result_;
  std::optional<Numbering> numbering_{result_.graph.ids};
  // The ends of the last rows. Looked up together, they wait for memory only once.
  std::vector<WaitingEnd> waiting_;
  std::string waiting_text_;
  std::vector<Decimal> weights_;
  std::vector<bool> mirrored_;  // By row: it has taken in the same edge the other way round.
  std::optional<RowTracker> tracker_;
  FirstLines first_lines_;
  bool has_spelled_ends_ = false;
  bool may_be_symmetric_ = false;
  bool is_paged_ = false;
  std::uint64_t lines_before_ = 0;  // These two are counted through all files.
  std::uint64_t last_line_ = 0;
  // Repeats are merged in bulk: at the end, and whenever the rows have grown to this many.
  std::size_t next_merge_ = kFirstMerge;
};

}  // namespace edgewise::graph
