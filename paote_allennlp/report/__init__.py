"""Pros and cons at a glance, from extracted reviews."""
