"""`storycast doctor`: each module examines one thing, and gives findings with their cures."""
