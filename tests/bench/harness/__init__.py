"""Measures AppSet Guard beside its peers, for `make bench`. The manual has the method."""
