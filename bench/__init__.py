"""Benchmarks. Each module in bench/topics has a measure() that returns its rows."""
