"""Real resolvers on their default settings, in a generated world that is like the Internet."""
