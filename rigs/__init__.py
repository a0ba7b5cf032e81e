"""What the tests and the benchmarks share: a closed network, real programs to start, judges."""
