"""Training speed, and the architecture searches that are built on it."""
