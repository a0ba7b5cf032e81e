"""`storycast bench`: each stage beside its peer, in the same run."""
