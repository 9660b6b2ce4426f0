"""A plain model of each resolver's rules, and random traffic to hold the program to it."""
