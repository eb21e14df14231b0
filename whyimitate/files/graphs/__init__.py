"""The edges of a graph, from each kind of file and from NetworkX."""
