"""An autograder for a tic-tac-toe lab. docs/architecture.md is the map."""

__version__ = "1.0.0"
