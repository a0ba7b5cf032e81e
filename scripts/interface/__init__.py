"""Records what a release offers to other programs, and finds what later code has broken of it."""
