"""Benchmarks: the program's time and memory, beside other programs in the same run."""
