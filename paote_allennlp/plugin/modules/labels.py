"""Reads the label heads' classes from a vocabulary, and computes their loss."""

from allennlp.data import Vocabulary
from torch import Tensor
from torch.nn import functional

from paote_allennlp.extraction.labels import HEADS, LabelClasses
from paote_allennlp.plugin.data.fields import namespace_ids


def label_classes(vocab: Vocabulary) -> LabelClasses:
    """Returns the classes that the training data held. A head may have none."""
    ids = {head.name: namespace_ids(vocab, head.namespace) for head in HEADS}
    return LabelClasses(
        {name: sorted(own, key=own.__getitem__) for name, own in ids.items() if own}
    )


def label_loss(classes: LabelClasses, logits: Tensor, gold: Tensor) -> Tensor:
    """Returns each pair's loss, from logits (pairs, labels) and ids (pairs, heads), less any -1."""
    loss = logits.new_zeros(len(logits))
    for head, ids in zip(HEADS, gold.unbind(-1), strict=True):
        if part := classes.slices.get(head.name):
            loss = loss + functional.cross_entropy(
                logits[:, part], ids, ignore_index=-1, reduction="none"
            )
    return loss
