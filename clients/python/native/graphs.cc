// Making graphs, from files and from columns.
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "clients/cli/flags/graph_flags.h"
#include "clients/python/native/waiting.h"
#include "graph/io/rows.h"
#include "graph/io/side_table.h"
#include "graph/io/table/names.h"
#include "protocol/api_codec.h"
#include "protocol/job_codec.h"
#include "protocol/rows_codec.h"

namespace edgewise::python {
namespace {

using Flags = cli::Arguments::Values;

template <typename T>
using Numbers = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// Without a list of columns to keep, they are kept if the files name any.
ReadOptions OptionsOf(const Flags& flags, const std::optional<std::vector<std::string>>& kept) {
  ReadOptions options = cli::ReadOptionsOf(cli::Arguments(flags));
  options.keep_columns = kept.value_or(std::vector<std::string>());
  options.keep_columns_if_named = !kept;
  return options;
}

auto ReadFiles(const std::vector<std::filesystem::path>& paths, const Flags& flags,
               const std::optional<std::vector<std::string>>& kept) {
  ReadResult read = Interruptibly([names = std::vector<std::string>(paths.begin(), paths.end()),
                                   options = OptionsOf(flags, kept)](std::stop_token stop) mutable {
    options.stop = std::move(stop);
    return ReadGraph(names, options);
  });
  return std::tuple(std::move(read.graph), std::move(read.notes), std::move(read.warnings));
}

void AddRows(graph::RowsReader& rows, nb::handle sources, nb::handle targets, nb::handle weights,
             nb::handle directions) {
  const std::array views = {ViewOf(sources), ViewOf(targets), ViewOf(weights), ViewOf(directions)};
  const WithoutGil unlocked;
  rows.AddRows(views[0], views[1], views[2], views[3]);
}

}  // namespace

graph::ColumnView ViewOf(nb::handle cells) {
  if (nb::isinstance<nb::list>(cells)) {
    std::vector<std::string_view> texts;
    for (const nb::handle text : cells) {
      if (!nb::try_cast(text, texts.emplace_back()))
        Reject("the text {} is not valid Unicode", nb::repr(text).c_str());
    }
    return texts;
  }
  if (Numbers<double> numbers; nb::try_cast(cells, numbers, /*convert=*/false))
    return std::span(numbers.data(), numbers.size());
  const auto integers = nb::cast<Numbers<std::int64_t>>(cells, /*convert=*/false);
  return std::span(integers.data(), integers.size());
}

void BindGraphs(nb::module_& module) {
  const nb::class_<Graph> graph(module, "Graph");
  module.def("read_files", ReadFiles, nb::arg(), nb::arg(), nb::arg().none());

  nb::class_<graph::RowsReader>(module, "RowsReader")
      .def("__init__",
           [](graph::RowsReader* rows, const Flags& flags, bool states_directions) {
             new (rows)
                 graph::RowsReader(cli::ReadOptionsOf(cli::Arguments(flags)), states_directions);
           })
      .def("add_vertices",
           [](graph::RowsReader& rows, nb::handle ids) { rows.AddVertices(ViewOf(ids)); })
      .def("add_rows", AddRows)
      .def("keep_cells", [](graph::RowsReader& rows, std::string_view name, std::uint32_t first_row,
                            nb::handle cells) { rows.KeepCells(name, first_row, ViewOf(cells)); })
      .def("set_srid", &graph::RowsReader::set_srid)
      .def("finish", [](graph::RowsReader& rows) {
        const WithoutGil unlocked;
        graph::AssembledGraph made = std::move(rows).Finish();
        return std::tuple(graph::GraphAccess::Wrap(std::move(made.graph)), made.repeated_edges);
      });

  module.def("pick_columns", [](const nb::bytes& table) {
    return Serialized(protocol::PickColumnsOf(Parsed<v1::PickColumnsRequest>(table)));
  });
  module.def("columns_to_sample", [](const graph::Row& names, const Flags& flags) {
    return graph::ColumnsToSample(names, cli::ReadOptionsOf(cli::Arguments(flags)));
  });
  module.def("names_ends",
             [](const graph::Row& names) { return !graph::FindNamedEnds(names).empty(); });
  module.def("are_twins", graph::AreTwins);
  module.def("read_side_table", [](const std::filesystem::path& path, const nb::bytes& option) {
    const std::vector<SideColumn> wanted = protocol::Decode(Parsed<v1::OptionInfo>(option)).columns;
    return Serialized(Interruptibly(
        [=](const std::stop_token&) { return protocol::Encode(ReadSideTable(path, wanted)); }));
  });
  module.def("pick_side_columns", [](const std::vector<std::string>& names,
                                     const nb::bytes& option) {
    return graph::PickSideColumns(names, protocol::Decode(Parsed<v1::OptionInfo>(option)).columns);
  });
}

}  // namespace edgewise::python
