"""What design choices do to the error."""
