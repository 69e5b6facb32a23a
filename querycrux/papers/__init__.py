"""The published model and the parser baseline. They are scored for comparison, and never served."""
