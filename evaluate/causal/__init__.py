"""Invariant causal prediction, and state abstractions from several environments (MISA)."""
