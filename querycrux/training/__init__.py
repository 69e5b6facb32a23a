"""What the stages compute. Needs the `train` extra."""
