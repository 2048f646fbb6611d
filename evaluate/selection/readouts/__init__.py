"""The search for the read-out and head of a frozen encoder."""
