// LDBC Graphalytics: a graph is up to three files of one name, which may come in any order.
//
//   NAME.v            an id a line
//   NAME.e            source, target, and any properties
//   NAME.properties   graph.NAME.directed = true, the counts, and the names of the properties
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "graph/io/declared.h"
#include "graph/io/line_reader.h"

namespace edgewise::graph {

// `paths`, and the other files that lie beside each Graphalytics file among them.
std::vector<std::string> WithGraphalyticsCompanions(const std::vector<std::string>& paths,
                                                    const ReadOptions& options);

class GraphalyticsReader {
 public:
  explicit GraphalyticsReader(Reading& reading) : reading_(reading) {}

  // A file with none of the three endings is taken to hold edges.
  void Read(LineReader& file);
  // Checks the files of each name against each other, and adds them to the graph.
  void Finish();

 private:
  struct Files {
    explicit Files(Reading& reading) : edges(reading) {}

    std::string vertex_file;  // These three are empty until they have been read.
    std::string edge_file;
    std::string property_file;
    KeyedVertices vertices;
    DeclaredEdges edges;
    Direction direction = Direction::kUndirected;
    std::optional<DeclaredCount> vertex_count;
    std::optional<DeclaredCount> edge_count;
    Row property_names;  // Of the columns after the ids.
    std::string weight_name = "weight";
    std::size_t weight_column = 0;  // As the edges were read.
  };

  std::size_t WeightColumn(const Files& files) const;
  void ReadEdges(LineReader& file, Files& files) const;
  static void ReadProperties(LineReader& file, Files& files);
  void AddToGraph(Files& files);

  Reading& reading_;
  std::map<std::string, Files> by_stem_;
};

}  // namespace edgewise::graph
