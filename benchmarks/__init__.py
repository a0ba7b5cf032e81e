"""Long runs for developers. What a user measures is `storycast bench`, in `daemon/bench`."""
