"""Registers the models."""

from paote_allennlp.plugin.models import baselines, spanmlt, tsmsa

__all__ = ["baselines", "spanmlt", "tsmsa"]
