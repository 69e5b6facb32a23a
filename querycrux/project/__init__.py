"""Creating, training and publishing a project. Needs the `train` extra."""
