"""Measures AppSet Guard beside its peers. `make bench` runs it, and docs/performance.md gives the method."""
