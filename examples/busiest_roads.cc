// Prints the three busiest roads of a weighted edge list, through the C++ client.
//
//   edgewise-example examples/harbour.csv
#include <edgewise/edgewise.h>

#include <cstddef>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: edgewise-example FILE\n";
    return 2;
  }
  try {
    const edgewise::LocalCluster cluster;  // Or edgewise::Client client("HOST:PORT").
    const edgewise::Client client = cluster.client();
    client.UploadGraph(edgewise::ReadGraph({argv[1]}, {.weighted = true}).graph, {.name = "roads"});

    const std::string job = client.SubmitJob(
        edgewise::AlgorithmJob("edge-betweenness", "roads", {{"normalized", true}}));
    const edgewise::Table top = client.GetResult(job, {.top = 3});
    for (std::size_t row = 0; row < top.rows(); ++row) {
      std::cout << top.columns[0].text()[row] << " - " << top.columns[1].text()[row] << ": "
                << top.columns[2].numbers()[row] << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
