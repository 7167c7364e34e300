"""Builds the ready models. README.md gives the commands."""
