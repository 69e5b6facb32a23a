"""Ordinary projects made from public data, and the measurements in docs/benchmarks.md."""
