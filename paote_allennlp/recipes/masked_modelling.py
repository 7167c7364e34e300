"""Runs masked language modelling with the `Trainer` of transformers."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from paote_allennlp.plugin.hardware import (
    best_device,
    keep_freed_memory,
    limit_kernel_caches,
    mixed_precision,
)

_BATCH_SIZE = 32
_MAX_PIECES = 128
_LEARNING_RATE = 5e-5
_WARMUP_SHARE = 0.1
_WEIGHT_DECAY = 0.01


class _MixedPrecisionTrainer(transformers.Trainer):
    def compute_loss(self, *args: Any, **kwargs: Any) -> torch.Tensor:
        """Runs in bf16 without the stock option, which makes an fp32 copy of all the logits."""
        with mixed_precision(self.args.device):
            return super().compute_loss(*args, **kwargs)


def train_masked(
    encoder: str, sentences: Sequence[str], folder: Path, epochs: int, seed: int
) -> list[float]:
    """Saves the trained encoder and its tokenizer in `folder`, and returns each epoch's loss."""
    transformers.set_seed(seed)
    keep_freed_memory()
    limit_kernel_caches()
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    tokenizer.save_pretrained(folder)  # Once it has been used, it would save its truncation too.
    model = transformers.AutoModelForMaskedLM.from_pretrained(encoder, dtype=torch.float32)
    # A very long sentence continues in further rows.
    rows = tokenizer(
        list(sentences),
        max_length=_MAX_PIECES,
        truncation=True,
        return_overflowing_tokens=True,
        split_special_tokens=True,
    )["input_ids"]
    trainer = _MixedPrecisionTrainer(
        model,
        _arguments(folder, epochs, seed),
        data_collator=transformers.DataCollatorForLanguageModeling(tokenizer),
        train_dataset=[{"input_ids": row} for row in rows],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train()
    model.save_pretrained(folder)
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]


def _arguments(folder: Path, epochs: int, seed: int) -> transformers.TrainingArguments:
    return transformers.TrainingArguments(
        str(folder),
        num_train_epochs=epochs,
        seed=seed,
        per_device_train_batch_size=_BATCH_SIZE,
        train_sampling_strategy="group_by_length",
        learning_rate=_LEARNING_RATE,
        warmup_steps=_WARMUP_SHARE,
        weight_decay=_WEIGHT_DECAY,
        use_cpu=best_device() < 0,
        logging_strategy="epoch",
        save_strategy="no",
        report_to="none",
        disable_tqdm=not sys.stderr.isatty(),
    )
