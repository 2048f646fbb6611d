"""How good a candidate is: one out-of-fold pass, and the rates and tests that are read from errors."""
