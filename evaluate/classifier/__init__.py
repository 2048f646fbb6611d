"""A classifier of images, its predictions and its file."""
