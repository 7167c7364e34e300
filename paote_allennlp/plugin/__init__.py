"""Everything that AllenNLP registers. Importing this package registers it all."""

from paote_allennlp.plugin import data, models, modules, predictor, training

__all__ = ["data", "models", "modules", "predictor", "training"]
