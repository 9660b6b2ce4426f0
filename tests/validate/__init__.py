"""Checks dnscachesim's resolver profiles against the real resolvers. See docs/accuracy.md."""
