"""Holds the scripts that keep the project up, which are not in the wheel."""
