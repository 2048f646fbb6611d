"""Plots of a results table."""
