"""Ways to train that take several steps, as plain functions."""
