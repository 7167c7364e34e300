"""Masked language modelling on a domain's text."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import torch
import transformers
from allennlp.common.util import int_to_device
from tqdm import tqdm
from transformers.trainer_pt_utils import LengthGroupedSampler

from paote_allennlp.files.saving import atomic_folder
from paote_allennlp.plugin.hardware import (
    best_device,
    keep_freed_memory,
    limit_kernel_caches,
    mixed_precision,
)

_BATCH_SIZE = 32
_MAX_PIECES = 128
_LEARNING_RATE = 5e-5


def post_train(
    model_name: str, sentences: Sequence[str], output: Path, epochs: int, seed: int
) -> list[float]:
    """Saves the adapted encoder as the folder `output`, and returns each epoch's mean loss."""
    transformers.set_seed(seed)
    keep_freed_memory()
    limit_kernel_caches()
    device = int_to_device(best_device())
    tokenizer = transformers.AutoTokenizer.from_pretrained(model_name)
    model = transformers.AutoModelForMaskedLM.from_pretrained(model_name, dtype=torch.float32)
    model.to(device).train()

    # A very long sentence continues in further rows.
    rows = tokenizer(
        list(sentences),
        max_length=_MAX_PIECES,
        truncation=True,
        return_overflowing_tokens=True,
        split_special_tokens=True,
    )["input_ids"]
    batches = torch.utils.data.DataLoader(
        [{"input_ids": row} for row in rows],  # type: ignore[arg-type, var-annotated]
        batch_size=_BATCH_SIZE,
        sampler=LengthGroupedSampler(_BATCH_SIZE, lengths=[len(row) for row in rows]),
        collate_fn=transformers.DataCollatorForLanguageModeling(tokenizer),
    )
    steps = epochs * len(batches)
    optimizer = torch.optim.AdamW(model.parameters(), _LEARNING_RATE, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, steps // 10, steps)

    means = []
    for epoch in range(epochs):
        losses = []
        for batch in tqdm(batches, desc=f"epoch {epoch + 1} of {epochs}", disable=None):
            if (batch["labels"] < 0).all():
                continue  # Nothing happened to be masked, and the loss would be 0 / 0.
            with mixed_precision(device):
                loss = model(**{name: tensor.to(device) for name, tensor in batch.items()}).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            losses.append(loss.item())
        means.append(fmean(losses or [0.0]))

    with atomic_folder(output) as draft:
        model.save_pretrained(draft)
        transformers.AutoTokenizer.from_pretrained(model_name).save_pretrained(draft)
    return means
