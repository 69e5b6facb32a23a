"""The attention model, which judges the proposed spans and picks the central product."""
