"""Accuracy and speed measurements. See docs/results.md."""
