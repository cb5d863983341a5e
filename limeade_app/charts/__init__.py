"""A chart is one function from a tidy frame to an Altair chart, for page and report alike."""
