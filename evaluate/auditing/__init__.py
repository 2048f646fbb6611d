"""Wrong labels, copies and outliers among the training images, and which images to label next."""
