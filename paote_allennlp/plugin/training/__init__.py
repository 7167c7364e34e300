"""Components for the stock trainer."""

from paote_allennlp.plugin.training import calibration, checkpointer, speed

__all__ = ["calibration", "checkpointer", "speed"]
