"""Experiments: each is one function from a library and frozen settings to a tidy DataFrame."""
