#include "graph/io/formats/matrix.h"

#include <algorithm>
#include <array>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/table/dialect.h"
#include "graph/io/table/names.h"
#include "graph/io/table/row_reader.h"
#include "graph/io/table/weight_reader.h"
#include "graph/repeats.h"

namespace edgewise::graph {
namespace {

bool IsWord(std::string_view cell) { return !EntryOf(cell).has_value(); }

class MatrixReader {
 public:
  MatrixReader(LineReader& file, const Sample& sample, Reading& reading)
      : file_(file),
        sample_(sample),
        reading_(reading),
        rows_(file, sample.delimiter),
        weights_(reading.options.decimal_mark) {}

  void Read(std::optional<bool> has_header) && {
    const RowReader::IsRow is_row = [this](std::string_view) {
      return reading_.options.comments == false;
    };
    if (FindLabels(has_header)) rows_.Next(is_row);
    while (rows_.Next(is_row)) {
      try {
        ReadRow(rows_.cells());
      } catch (const Error& error) {
        file_.RejectAt(rows_.line(), sample_.Show(error.what()));
      }
    }
    if (rows_read_ != size_) {
      sample_.Refuse(fmt::format("the matrix has {} and {}, but that of a graph is square",
                                 Counted(rows_read_, "row"), Counted(size_, "column")));
    }
    if (const auto doubt = weights_.Doubt(sample_.delimiter)) sample_.Refuse(*doubt);
    AddToGraph();
  }

 private:
  // Returns whether there are labels above the columns.
  bool FindLabels(std::optional<bool> is_said) {
    const Row& top = sample_.rows.front();
    const Rows body = Rows(sample_.rows).subspan(1);
    std::size_t widest = 0;
    for (const Row& row : body) widest = std::max(widest, row.size());
    const bool lacks_corner = widest == sample_.first_width + 1;
    const bool has_empty_corner =
        top[0].empty() && !body.empty() && SampleColumn{body, 0}.CountDistinct() == body.size();
    const bool has_header = is_said.value_or(
        lacks_corner || has_empty_corner || std::any_of(top.begin() + 1, top.end(), IsWord) ||
        (IsWord(top[0]) && !body.empty() && !IsWord(body[0][0])) ||
        (sample_.is_whole && body.size() == top.size() && AreNumbered(top)));
    const Rows values = has_header ? body : Rows(sample_.rows);
    const std::string_view first = values.empty() ? "0" : CellOf(values[0], 0);
    const bool repeats_header = !AreNumbered(top) && first == CellOf(top, 1);
    has_row_labels_ =
        IsWord(first) || (has_header && (lacks_corner || has_empty_corner || repeats_header));
    const std::size_t corner = has_row_labels_ && !(has_header && lacks_corner) ? 1 : 0;
    size_ =
        static_cast<VertexId>((has_header ? top.size() : std::max(top.size(), widest)) - corner);
    if (has_header) {
      file_.AtLine(sample_.lines.front(), [&] {
        for (const std::string& label : std::span(top).subspan(corner))
          labels_.Declare(Unguarded(label));
      });
      has_row_.resize(size_);
    }
    return has_header;
  }

  VertexId VertexOfRow(std::string_view label) {
    if (has_row_.empty()) {
      labels_.Declare(label);
      return rows_read_;
    }
    const VertexId vertex = labels_.Mention(label, rows_.line());
    if (vertex >= size_)
      Reject(
          "the label {} stands above no column, but a graph's matrix has the same labels on both "
          "sides",
          Quoted(label));
    if (has_row_[vertex]) Reject("the label {} stands beside two rows", Quoted(label));
    has_row_[vertex] = true;
    return vertex;
  }

  void ReadRow(const Cells& cells) {
    const std::size_t first = has_row_labels_ ? 1 : 0;
    if (rows_read_ == size_)
      Reject(
          "the matrix has {}, and this is one row more; if the first holds labels, pass --header",
          Counted(size_, "column"));
    if (cells.size() < first + size_ || cells.filled_size() > first + size_)
      Reject("this row has {}, but the matrix has {}", Counted(cells.size() - first, "value"),
             Counted(size_, "column"));
    const VertexId source = has_row_labels_ ? VertexOfRow(Unguarded(cells[0])) : rows_read_;
    for (VertexId target = 0; target < size_; ++target) {
      if (cells[first + target] != "0") ReadEntry({source, target}, cells[first + target]);
    }
    ++rows_read_;
  }

  void ReadEntry(Edge edge, std::string_view cell) {
    const std::optional<double> value = EntryOf(cell);
    if (!value) Reject("the value {} is no number", Quoted(cell));
    if (IsMissing(cell) && !edge.is_loop()) ++gaps_[edge.target > edge.source ? 1 : 0];
    if (*value == 0) return;
    edges_.push_back(edge);
    lines_.push_back(rows_.line());
    has_weights_ = has_weights_ || *value != 1;
    values_.push_back(reading_.wants_weights() ? weights_.Read(IsNumber(cell) ? cell : "1")
                                               : Decimal{.nearest = *value});
  }

  DeclaredEdges::Placer AddVertices() {
    if (labels_.declared() > 0) return labels_.AddToGraph(reading_, file_.name());
    return AddNumberedVertices(reading_, file_.name(), {size_}, size_);
  }

  void AddToGraph() {
    const bool is_symmetric =
        IsSymmetric(edges_, values_) || std::ranges::all_of(edges_, &Edge::is_loop);
    const std::uint64_t half = std::uint64_t{size_} * (size_ - 1) / 2;
    if (!is_symmetric && !reading_.options.directed.has_value() &&
        (gaps_[0] == half || gaps_[1] == half)) {
      sample_.Refuse(
          "one half of this matrix is left empty.\n  If it mirrors the other, pass --undirected. "
          "If the edges lead one way, pass --directed.");
    }
    DeclaredEdges edges(reading_);
    const bool is_weighed = reading_.weighted() || (has_weights_ && reading_.wants_weights());
    if (has_weights_) edges.NoteWeights();
    for (std::size_t e = 0; e < edges_.size(); ++e) {
      if (is_symmetric && edges_[e].source > edges_[e].target) continue;
      edges.AddParsed(edges_[e], is_weighed ? std::optional(values_[e]) : std::nullopt, lines_[e]);
    }
    std::move(edges).AddToGraph(
        file_.name(), is_symmetric ? Direction::kSymmetric : Direction::kDirected, AddVertices());
  }

  LineReader& file_;
  const Sample& sample_;
  Reading& reading_;
  RowReader rows_;
  WeightReader weights_;
  VertexId size_ = 0;
  VertexId rows_read_ = 0;
  bool has_row_labels_ = false;
  KeyedVertices labels_;
  std::vector<bool> has_row_;  // By label above a column.
  std::vector<Edge> edges_;    // These three are by entry.
  std::vector<Decimal> values_;
  std::vector<std::uint64_t> lines_;
  bool has_weights_ = false;
  std::array<std::uint64_t, 2> gaps_{};  // Empty cells below the diagonal, and above it.
};

void ReadMatrix(LineReader& file, Reading& reading) {
  const Sample sample = TakeSample(file, reading.options, reading.findings.notes);
  if (!sample.rows.empty()) return ReadMatrix(file, sample, reading);
  RowReader(file, sample.delimiter).Next([](std::string_view) {
    return false;
  });  // Names a bad row.
  Reject("{}: the file has no row of a matrix", file.name());
}

}  // namespace

void ReadMatrix(LineReader& file, const Sample& sample, Reading& reading, bool has_header) {
  reading.format = &kMatrix;
  MatrixReader(file, sample, reading).Read(has_header ? true : reading.options.header);
}

constexpr Format kMatrix = {.name = "matrix",
                            .endings = {".matrix"},
                            .takes = Format::kDelimiter | Format::kHeader,
                            .read = ReadMatrix};

}  // namespace edgewise::graph
