"""Helpers for the tests that are written in Python."""
