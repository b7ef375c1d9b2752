"""Timings of growthcheck, as ratios: `python -m benchmarks`."""
