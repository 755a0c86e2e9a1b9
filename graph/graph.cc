// The public Graph and GraphBuilder, over the assembler.
#include "edgewise/graph.h"

#include <fmt/format.h>

#include <utility>

#include "graph/assembler.h"

namespace edgewise {

GraphInfo Graph::info() const { return data_->Info(); }

struct GraphBuilder::Impl : graph::GraphAssembler {
  using graph::GraphAssembler::GraphAssembler;
};

GraphBuilder::GraphBuilder(const GraphOptions& options) : impl_(std::make_unique<Impl>(options)) {
  graph::CheckRepeatRule(options);
}
GraphBuilder::GraphBuilder(GraphBuilder&&) noexcept = default;
GraphBuilder& GraphBuilder::operator=(GraphBuilder&&) noexcept = default;
GraphBuilder::~GraphBuilder() = default;

void GraphBuilder::AddVertex(std::string_view id) { impl_->AddVertex(id); }

void GraphBuilder::AddEdge(std::string_view source, std::string_view target) {
  impl_->AddEdge(source, target, std::nullopt);
}

void GraphBuilder::AddEdge(std::string_view source, std::string_view target,
                           std::string_view weight) {
  impl_->AddEdge(source, target, graph::ParseWeight(weight));
}

void GraphBuilder::AddEdge(std::string_view source, std::string_view target, double weight) {
  AddEdge(source, target, fmt::format("{}", weight));
}

Graph GraphBuilder::Build() {
  const std::unique_ptr<Impl> full = std::exchange(impl_, std::make_unique<Impl>(impl_->options()));
  return graph::GraphAccess::Wrap(std::move(*full).Finish().graph);
}

}  // namespace edgewise
