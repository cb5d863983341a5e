"""Photos, their superpixels, and classifiers that take advice on them."""
