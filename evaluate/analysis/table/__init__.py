"""Results of every kind as one flat table, and that table as a file."""
