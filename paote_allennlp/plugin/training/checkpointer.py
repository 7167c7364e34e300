"""Saves checkpoints that survive a kill at any moment."""

import time
from pathlib import Path
from typing import Any, Optional

import torch
from allennlp.common.util import is_distributed
from allennlp.training import Checkpointer, Trainer
from allennlp.training.trainer import TrainerCheckpoint

from paote_allennlp.files.saving import atomic


@Checkpointer.register("atomic")
class AtomicCheckpointer(Checkpointer):
    """Saves each checkpoint whole or not at all, so that a killed run can always be recovered.

    Args:
        save_completed_epochs: Whether to save a checkpoint after each epoch.
        keep_most_recent_by_count: How many of the latest checkpoints to keep.
        min_seconds: The least time from one epoch's checkpoint to the next, since on a GPU saving
            one can outlast the epoch. Distributed training saves every epoch.
    """

    def __init__(self, min_seconds: float = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._min_seconds = 0 if is_distributed() else min_seconds

    def maybe_save_checkpoint(
        self, trainer: Trainer, num_epochs_completed: int, num_batches_in_epoch_completed: int
    ) -> bool:
        is_too_soon = time.time() - self._last_save_time < self._min_seconds
        if num_batches_in_epoch_completed or not (is_too_soon and self.find_latest_checkpoint()):
            return super().maybe_save_checkpoint(
                trainer, num_epochs_completed, num_batches_in_epoch_completed
            )
        # The trainer is about to write over the best weights, which may be the checkpoint's file.
        if trainer._metric_tracker.is_best_so_far() and self._best.exists():
            if not self._best_of_checkpoint.exists():
                self._best.rename(self._best_of_checkpoint)
            self._best.unlink(missing_ok=True)
        return False

    @property
    def _best(self) -> Path:
        return Path(self._serialization_dir, "best.th")

    @property
    def _best_of_checkpoint(self) -> Path:
        """A recovered run needs the weights that were the best when its checkpoint was saved."""
        model_file, _ = map(Path, self.find_latest_checkpoint())
        return model_file.with_suffix(".best.th")

    def save_checkpoint(self, trainer: Trainer) -> None:
        """Writes the files whole, and the stock method then leaves them be.

        The model's file is what announces a checkpoint, so it comes last.
        """
        if state := trainer.get_checkpoint_state():
            when = [
                state.trainer_state[k] for k in ("epochs_completed", "batches_in_epoch_completed")
            ]
            for content, path in (
                (state.trainer_state, self._training_state_path(*when)),
                (state.model_state, self._model_state_path(*when)),
            ):
                with atomic(Path(path)) as draft:
                    torch.save(content, draft)
        super().save_checkpoint(trainer)

    def load_checkpoint(self) -> Optional[TrainerCheckpoint]:
        """Loads a checkpoint, and rewrites `best.th` in case a kill came between the two."""
        state = super().load_checkpoint()
        if state is None:
            return None
        trainer_state, best = state.trainer_state, self._best
        if self._is_primary and self._best_of_checkpoint.exists():
            self._best_of_checkpoint.replace(best)
        tracker = trainer_state["metric_tracker"]
        if tracker["best_epoch"] is not None:
            trainer_state["best_model_filename"] = str(best)
            at_epoch_end = not trainer_state["batches_in_epoch_completed"]
            if self._is_primary and tracker["is_best_so_far"] and at_epoch_end:
                averaged = trainer_state.get("moving_average", {}).get("shadows", {})
                with atomic(best) as draft:
                    torch.save(state.model_state | averaged, draft)
        return state
