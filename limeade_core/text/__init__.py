"""Papers as words and vectors: vocabulary, encoders, index, surrogate and DISPLAY."""
