"""What NetworkX reads of the backend whenever it is imported."""

_DECIMALS = "Weights are added as decimals, so 0.1 + 0.2 equals 0.3."
_LIMIT = "Gives the limit of the iteration, to more digits than `tol` may ask for."
_ORDER = "Nodes at the same distance come in the order of the graph."
_RANDOM = "A seed gives other communities than in another backend."

# The functions that share each note.
_NOTES = {
    "": """
        ancestors average_clustering bellman_ford_path_length center clustering
        connected_components core_number degree_centrality descendants descendants_at_distance
        diameter dijkstra_path_length eccentricity ego_graph global_efficiency has_path
        in_degree_centrality is_connected is_directed_acyclic_graph is_forest is_isolate
        is_strongly_connected is_tree is_weakly_connected isolates jaccard_coefficient k_core
        k_corona k_crust k_shell node_connected_component number_connected_components
        number_of_isolates number_strongly_connected_components
        number_weakly_connected_components out_degree_centrality periphery radius transitivity
        triangles weakly_connected_components""",
    _DECIMALS: """
        average_shortest_path_length betweenness_centrality betweenness_centrality_subset
        closeness_centrality edge_betweenness_centrality edge_betweenness_centrality_subset
        harmonic_centrality wiener_index""",
    _ORDER: """
        all_pairs_bellman_ford_path_length all_pairs_dijkstra_path_length
        all_pairs_shortest_path_length bfs_layers multi_source_dijkstra_path_length
        shortest_path_length single_source_bellman_ford_path_length
        single_source_dijkstra_path_length single_source_shortest_path_length
        single_target_shortest_path_length""",
    _LIMIT: """
        eigenvector_centrality eigenvector_centrality_numpy hits katz_centrality
        katz_centrality_numpy""",
    _RANDOM: "asyn_lpa_communities fast_label_propagation_communities leiden_communities",
    "Of edges that tie, the first is removed.": "girvan_newman",
    "`nstart` is not supported, nor a `dangling` other than the personalization.": "pagerank",
    "Each component comes after those that it leads to.": "strongly_connected_components",
}
_CLIENT = {"client : edgewise.Client, optional": "Where to run. By default, on a local cluster."}


def describe() -> dict[str, object]:
    return {
        "backend_name": "edgewise",
        "project": "edgewise",
        "package": "edgewise",
        "short_summary": "Centralities, communities and distances on many cores, GPUs or machines.",
        "functions": {
            name: {"additional_docs": note, "additional_parameters": _CLIENT}
            for note, names in _NOTES.items()
            for name in names.split()
        },
    }
