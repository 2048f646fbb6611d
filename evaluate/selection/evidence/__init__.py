"""The marginal likelihood of models on arrays."""
