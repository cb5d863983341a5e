"""Scrutinizing facets, for their page and for user studies."""
