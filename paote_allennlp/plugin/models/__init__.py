"""The registered models."""

from paote_allennlp.plugin.models import spanmlt

__all__ = ["spanmlt"]
