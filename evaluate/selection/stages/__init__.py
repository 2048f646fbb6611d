"""The stages of the race that `fit` runs against the clock."""
