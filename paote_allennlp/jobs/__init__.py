"""Extraction over whole files, resumable, on one machine or on Ray."""
