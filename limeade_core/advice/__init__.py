"""Algorithm 1 and the rankers, over vectors. Nothing here knows of text, pixels or the store."""
