"""What every other package builds on: errors, labelled rows, roles, compiled loops and workers."""
