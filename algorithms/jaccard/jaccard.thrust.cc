#include "algorithms/jaccard/jaccard.h"

#include <array>
#include <numeric>

#include "algorithms/neighbours/meeting.h"
#include "algorithms/partitioned/program.h"

namespace edgewise::algorithms::jaccard {
namespace {

using neighbours::Listed;
using neighbours::Lists;
using neighbours::Neighbour;
using neighbours::OwnLists;

constexpr std::array<OptionSpec::Field, 2> kPairColumns = {{{"source", true}, {"target", true}}};
constexpr Option<OptionType::kTable> kPairs(
    {.name = "pairs",
     .help = "Compare these pairs of vertices, and not the ends of each edge",
     .columns = kPairColumns});

constexpr const char* kScoringPart = "jaccard/scores";

constexpr std::int64_t KeyOf(VertexId owner, VertexId partner) {
  return static_cast<std::int64_t>(std::uint64_t{owner} << 32U | partner);
}

// Of two vertices, the one with the longer list takes the other for a partner.
OwnLists PartnersAmong(const Settings::Rows& pairs, const Owners& owners,
                       const std::vector<Index>& size) {
  std::vector<std::pair<Index, VertexId>> own;
  for (std::size_t row = 0; row < pairs.vertices[0].size(); ++row) {
    const auto [partner, owner] = std::ranges::minmax(
        {pairs.vertices[0][row], pairs.vertices[1][row]}, {}, [&](VertexId v) { return size[v]; });
    if (owner - owners.first_own() < owners.own_count())
      own.emplace_back(owner - owners.first_own(), partner);
  }
  std::ranges::sort(own);
  own.erase(std::ranges::unique(own).begin(), own.end());

  std::vector<Index> first(owners.own_count() + 1);
  std::vector<Neighbour> items;
  for (const auto& [owner, partner] : own) {
    ++first[owner + 1];
    items.push_back({2 * partner});
  }
  std::partial_sum(first.begin(), first.end(), first.begin());
  Device& device = owners.peers->device();
  return {{device, std::move(first)}, {device, std::move(items)}};
}

// A vertex with a loop is among its own neighbours, but as in NetworkX, never a common one.
struct Overlap {
  Index all = 0;
  Index others = 0;
};

void CountOverlaps(const RowPieces& partners, neighbours::Meeting meeting, VertexId first_own,
                   DeviceSpan<Overlap> overlap) {
  ForEachPiece(partners, [=] EDGEWISE_DEVICE(RowPiece piece) {
    const Index v = piece.row;
    meeting.ForEachCommon(v, piece, [&](Index partner, Index ours, Index /*theirs*/) {
      const VertexId common = meeting.own.items[ours].vertex();
      ++overlap[partner].all;
      if (common != first_own + v && common != meeting.partners.items[partner].vertex())
        ++overlap[partner].others;
    });
  });
}

Columns Similarities(const RowPieces& pieces, Lists partners, VertexId first_own,
                     DeviceSpan<Index> size, DeviceSpan<Overlap> overlap) {
  Device& device = pieces.device;
  const Array<std::int64_t> keys(device, overlap.size());
  const Array<double> scores(device, overlap.size());
  ForEachPiece(
      pieces, [=, key = keys.view(), score = scores.view()] EDGEWISE_DEVICE(RowPiece piece) {
        const Index v = piece.row;
        for (const Index item : piece) {
          const VertexId partner = partners.items[item].vertex();
          const Index either = size[first_own + v] + size[partner] - overlap[item].all;
          key[item] = KeyOf(first_own + v, partner);
          score[item] = either > 0 ? static_cast<double>(overlap[item].others) / either : 0;
        }
      });
  return {{keys.Download(device)}, {scores.Download(device)}};
}

// Its rows are a key and a score for each pair, one way or the other. The keys ascend.
class Scoring final : public Program {
 public:
  Scoring(const Shard& shard, const ProgramInput& input)
      : device_(shard.device()),
        first_own_(shard.owners.first_own()),
        lender_(shard.owners, neighbours::ListNeighbours(shard, Listed::kAll)),
        partners_(input.settings.Has(kPairs)
                      ? PartnersAmong(*input.settings.Find(kPairs), shard.owners,
                                      lender_.sizes().Download(device_))
                      : neighbours::ListNeighbours(shard, Listed::kNotLater)),
        pieces_(device_, partners_.first),
        overlap_(Filled(device_, partners_.items.size(), Overlap())),
        turn_(lender_.FirstTurn(partners_.items)) {}

  Progress Round() override {
    const neighbours::Loan loan = lender_.Lend(partners_.items, turn_);
    CountOverlaps(pieces_, {lender_.lists().view(), partners_.view(), loan}, first_own_, overlap_);
    ++turn_.index;
    return {turn_.index == turn_.count, turn_.progress()};
  }

  // What it has found is by pair, and a snapshot is by vertex. So it begins again.
  Snapshot Save() override { return {}; }
  void Restore(const Snapshot& /*snapshot*/) override {}

  Columns Values() const override {
    return Similarities(pieces_, partners_.view(), first_own_, lender_.sizes(), overlap_);
  }

 private:
  Device& device_;
  const VertexId first_own_;
  const neighbours::Lender lender_;
  const OwnLists partners_;
  const RowPieces pieces_;        // Of the partners.
  const Array<Overlap> overlap_;  // By item of the partners.
  neighbours::Turn turn_;
};

// Shards know nothing of the order of the edges, or of the pairs. This puts the scores into it.
struct Ordering {
  static Decision Start(const EdgeList& /*graph*/, const Settings& settings) {
    return Stage{.algorithm = kScoringPart, .settings = settings, .progress = 1};
  }

  static Decision Advance(const EdgeList& graph, const Settings& settings, const Tables& last) {
    const TypedColumn::Integers& keys = last[0][0].integers();
    std::vector<Index> first(graph.vertex_count + 1);
    for (const std::uint64_t key : keys) ++first[(key >> 32U) + 1];
    std::partial_sum(first.begin(), first.end(), first.begin());
    const auto row_of = [&](VertexId owner, VertexId partner) {
      return std::equal_range(keys.begin() + first[owner], keys.begin() + first[owner + 1],
                              KeyOf(owner, partner));
    };
    TypedColumn::Doubles scores;
    const auto add = [&](VertexId a, VertexId b) {
      const auto [found, end] = row_of(a, b);
      scores.push_back(
          last[0][1].doubles()[(found != end ? found : row_of(b, a).first) - keys.begin()]);
    };
    const Settings::Rows* const pairs = settings.Find(kPairs);
    if (pairs == nullptr) {
      for (const Edge edge : graph.edges) add(edge.source, edge.target);
      return OneTable(OneColumn({std::move(scores)}));
    }
    for (std::size_t row = 0; row < pairs->vertices[0].size(); ++row)
      add(pairs->vertices[0][row], pairs->vertices[1][row]);
    return OneTable(
        {IntegersOf(pairs->vertices[0]), IntegersOf(pairs->vertices[1]), {std::move(scores)}});
  }
};

std::vector<TableSpec> TablesFor(const Settings& settings) {
  if (!settings.Has(kPairs)) return {{RowKind::kEdges, {{"jaccard"}}}};
  return {{RowKind::kAny,
           {{"source", ColumnKind::kVertex}, {"target", ColumnKind::kVertex}, {"jaccard"}}}};
}

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings& settings) {
  PlanEstimate estimate = PartitionedEstimate(graph, /*version=*/1, 48, 36);
  if (const Settings::Rows* const pairs = settings.Find(kPairs))
    estimate.memory.shared += 64 * pairs->vertices[0].size();
  return estimate;
}

}  // namespace

Algorithm Jaccard(ThisSystem) {
  return {
      .name = "jaccard",
      .summary = "For each edge or pair, the share of neighbours that its ends have in common",
      .tables = TablesFor({}),
      .tables_for = TablesFor,
      .weights = WeightUse::kNone,
      .options = {kPairs},
      .estimate = [](const GraphInfo&, const Settings&) { return PlanEstimate{.version = "1"}; },
      .plan = DrivenBy<Ordering>(),
      .parts = {
          {.name = kScoringPart, .estimate = EstimateOf, .plan = PartitionedPlan{Start<Scoring>}}}};
}

}  // namespace edgewise::algorithms::jaccard
