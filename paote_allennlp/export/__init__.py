"""Turns an archive into a folder that runs without torch."""
