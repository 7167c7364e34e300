"""Builds the ready English model: `python -m ready_model.build`."""
