"""Registers components for the stock trainer."""

from paote_allennlp.plugin.training import calibration, checkpointer, fine_tuning, speed

__all__ = ["calibration", "checkpointer", "fine_tuning", "speed"]
