edgewise_library(graph HOT
  SOURCES
    assembler.cc csr.cc edge_finder.cc frozen_graph.cc generators.cc geometry.cc graph.cc id_table.cc
    kept_input.cc labeled_graph.cc lookalikes.cc numbering.cc partition.cc repeats.cc selection.cc
    weights.cc
    io/declared.cc io/findings.cc io/format.cc io/graph_reader.cc io/keeper.cc io/line_reader.cc
    io/output.cc io/reading.cc io/rows.cc io/side_table.cc io/vertex_list.cc io/word_reader.cc
    io/columnar/arrow_library.cc io/columnar/batch_writer.cc io/columnar/graph_reader.cc
    io/columnar/graph_writer.cc io/columnar/side_reader.cc io/columnar/table.cc
    io/formats/dimacs.cc io/formats/entities.cc io/formats/gexf.cc io/formats/gml.cc
    io/formats/graphalytics.cc io/formats/graphml.cc io/formats/graphml_writer.cc
    io/formats/json.cc io/formats/konect.cc io/formats/matrix.cc io/formats/matrix_market.cc
    io/formats/metis.cc io/formats/neighbours.cc io/formats/node_link.cc io/formats/pajek.cc
    io/formats/snap.cc io/formats/tntp.cc io/formats/tntp_trips.cc io/formats/weight_attribute.cc
    io/formats/xml.cc
    io/sources/archive.cc io/sources/codecs.cc io/sources/encoding.cc io/sources/input.cc
    io/sources/parts.cc
    io/table/attributes.cc io/table/cells.cc io/table/columns.cc io/table/delimiter.cc
    io/table/dialect.cc io/table/edge_list_reader.cc io/table/edge_list_writer.cc io/table/header.cc
    io/table/layout.cc io/table/names.cc io/table/plain_rows.cc io/table/row_reader.cc
    io/table/row_writer.cc io/table/sample.cc io/table/shapes.cc io/table/weight_reader.cc
  PUBLIC edgewise::common absl::flat_hash_map absl::flat_hash_set
  PRIVATE EXPAT::EXPAT FastFloat::fast_float nlohmann_json::nlohmann_json PkgConfig::Utf8proc
    edgewise::archive ZLIB::ZLIB)

if(TARGET edgewise::arrow_libraries)
  add_subdirectory(io/columnar/module)
endif()
