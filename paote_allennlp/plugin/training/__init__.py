"""Components for the stock trainer."""

from paote_allennlp.plugin.training import checkpointer, speed

__all__ = ["checkpointer", "speed"]
