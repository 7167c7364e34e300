"""A pair's polarity and category."""

import torch
from allennlp.data import Vocabulary
from torch import Tensor
from torch.nn import functional

from paote_allennlp.extraction.findings import LabelNames
from paote_allennlp.plugin.fields import LABEL_NAMESPACES, known


def label_names(vocab: Vocabulary) -> LabelNames:
    """The labels that the training data held. Either kind may have none."""
    indexed = (known(vocab, namespace) for namespace in LABEL_NAMESPACES)
    return LabelNames(*(sorted(ids, key=ids.__getitem__) for ids in indexed))


def label_loss(names: LabelNames, logits: Tensor, gold: Tensor) -> Tensor:
    """Summed over gold pairs, from logits (pairs, labels) and ids (pairs, 2), less ids of -1."""
    losses = [
        functional.cross_entropy(part, ids, ignore_index=-1, reduction="sum")
        for part, ids in zip(logits.split([*map(len, names)], -1), gold.unbind(-1), strict=True)
        if part.size(-1)
    ]
    return torch.stack(losses).sum() if losses else logits.new_zeros(())
