#include "algorithms/betweenness/fold.h"

namespace edgewise::betweenness {
namespace {

std::uint64_t Pairs(std::uint32_t sources, std::uint32_t targets) {
  return std::uint64_t{sources} * targets;
}

// By vertex: the mass of its whole component.
std::vector<Mass> ComponentMasses(const Csr& csr, std::span<const Mass> mass) {
  std::vector<Mass> totals(csr.vertex_count());
  std::vector<bool> seen(csr.vertex_count());
  std::vector<VertexId> members;
  for (const VertexId start : csr.vertices()) {
    if (seen[start]) continue;
    seen[start] = true;
    members = {start};
    Mass total{.targets = 0};
    for (std::size_t i = 0; i < members.size(); ++i) {
      total.sources += mass[members[i]].sources;
      total.targets += mass[members[i]].targets;
      for (const ArcId arc : csr.arcs(members[i])) {
        if (!seen[csr.head[arc]]) members.push_back(csr.head[arc]);
        seen[csr.head[arc]] = true;
      }
    }
    for (const VertexId v : members) totals[v] = total;
  }
  return totals;
}

class TreeFolder {
 public:
  TreeFolder(const Csr& csr, Folding& folding)
      : csr_(csr), folding_(folding), component_(ComponentMasses(csr, folding.mass)) {}

  // A vertex is an end of the paths from it to all others, and from all other sources to it.
  void CreditEndpoints() {
    for (const VertexId v : csr_.vertices()) {
      const Mass own = folding_.mass[v];
      const Mass all = component_[v];
      Know(v, Pairs(own.sources, all.targets - 1) + Pairs(all.sources - own.sources, 1));
    }
    folding_.credit = Credit::kInnerVertices;
  }

  void FoldLeaves() {
    std::vector<ArcId> degree(csr_.vertex_count());
    for (const VertexId v : csr_.vertices()) degree[v] = csr_.degree(v);
    for (const VertexId start : csr_.vertices()) {
      for (VertexId leaf = start; degree[leaf] == 1;) {
        const ArcId arc = ArcToParent(leaf);
        Fold(leaf, arc);
        degree[leaf] = 0;
        leaf = csr_.head[arc];
        --degree[leaf];
      }
    }
  }

  // The paths from outside a vertex's tree into it pass through the vertex.
  void CreditPathsIntoTrees() {
    for (const VertexId v : csr_.vertices()) {
      const Mass tree = folding_.mass[v];
      Know(v, Pairs(component_[v].sources - tree.sources, tree.targets - 1));
    }
  }

 private:
  ArcId ArcToParent(VertexId leaf) const {
    ArcId arc = csr_.first_arc[leaf];
    while (folding_.folded[csr_.head[arc]]) ++arc;
    return arc;
  }

  void Fold(VertexId leaf, ArcId arc) {
    const VertexId parent = csr_.head[arc];
    const Mass tree = folding_.mass[leaf];
    const Mass rest{component_[leaf].sources - tree.sources,
                    component_[leaf].targets - tree.targets};
    if (folding_.credit == Credit::kEdges) {
      Know(csr_.edge[arc], Pairs(tree.sources, rest.targets) + Pairs(rest.sources, tree.targets));
    } else {
      // The paths out of the tree pass through the parent, unless they end there.
      Know(parent, Pairs(tree.sources, rest.targets - 1));
    }
    folding_.folded[leaf] = true;
    folding_.mass[parent].sources += tree.sources;
    folding_.mass[parent].targets += tree.targets;
  }

  void Know(std::uint32_t row, std::uint64_t pairs) {
    if (pairs > 0) folding_.known.push_back({row, pairs});
  }

  const Csr& csr_;
  Folding& folding_;
  const std::vector<Mass> component_;
};

}  // namespace

Folding FoldNothing(VertexId vertex_count, std::span<const VertexId> sources, Credit credit) {
  Folding folding{.mass = std::vector<Mass>(vertex_count),
                  .folded = std::vector<bool>(vertex_count),
                  .credit = credit};
  for (const VertexId source : sources) folding.mass[source].sources = 1;
  return folding;
}

Folding FoldTrees(const Csr& neighbours, std::span<const VertexId> sources, Credit credit) {
  Folding folding = FoldNothing(neighbours.vertex_count(), sources, credit);
  TreeFolder folder(neighbours, folding);
  if (credit == Credit::kAllVertices) folder.CreditEndpoints();
  folder.FoldLeaves();
  if (credit != Credit::kEdges) folder.CreditPathsIntoTrees();
  return folding;
}

}  // namespace edgewise::betweenness
