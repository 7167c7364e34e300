"""Everything that AllenNLP registers. Importing this package registers it all."""

from paote_allennlp.plugin import indexer, models, modules, predictor, reader, training

__all__ = ["indexer", "models", "modules", "predictor", "reader", "training"]
