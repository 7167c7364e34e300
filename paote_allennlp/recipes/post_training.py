"""Adapts a pretrained encoder to the text of a domain."""

from collections.abc import Sequence
from pathlib import Path

from paote_allennlp.corpora.pool import pooled_sentences
from paote_allennlp.errors import DataError
from paote_allennlp.files.saving import atomic_folder, refuse_existing

ENCODER = "google-bert/bert-base-uncased"
EPOCHS = 5
SEED = 1


def post_train(
    data: Sequence[str | Path],
    output: Path,
    encoder: str = ENCODER,
    epochs: int = EPOCHS,
    seed: int = SEED,
) -> list[float]:
    """Adapts an encoder by masked language modelling, and returns each epoch's mean loss.

    Args:
        data: Files of raw reviews, or `DATASET:SPLIT`. Each distinct sentence is read once in an
            epoch, and the test sentences of any dataset that is named are left out.
        output: A folder that does not exist yet. It can then serve as `PAOTE_ENCODER`.
        encoder: The name or the folder of the encoder to start from.
        epochs: How many times to read the sentences.
        seed: The seed for the order of the sentences and for the choice of masked pieces.
    """
    refuse_existing(output)
    if epochs < 1:
        raise DataError("--epochs must be at least 1")
    # Imported here, so that other commands start without torch.
    from paote_allennlp.recipes.masked_modelling import train_masked

    sentences, dropped = pooled_sentences([*map(str, data)])
    print(f"{len(sentences):,} distinct sentences; {dropped:,} more are in a test split.")
    with atomic_folder(output) as draft:
        return train_masked(encoder, sentences, draft, epochs, seed)
