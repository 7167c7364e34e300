"""From labelled reviews to tensors: the reader, the indexer, the fields and the sampler."""

from paote_allennlp.plugin.data import indexer, reader, sampler

__all__ = ["indexer", "reader", "sampler"]
