"""What a label is: one class, several tags, or a number."""
