"""Saves checkpoints that survive a kill at any moment."""

from pathlib import Path
from typing import Optional

import torch
from allennlp.training import Checkpointer, Trainer
from allennlp.training.trainer import TrainerCheckpoint

from paote_allennlp.files.saving import atomic


@Checkpointer.register("atomic")
class AtomicCheckpointer(Checkpointer):
    """Saves each checkpoint whole or not at all, so that a killed run can always be recovered.

    Args:
        save_completed_epochs: Whether to save a checkpoint after each epoch.
        keep_most_recent_by_count: How many of the latest checkpoints to keep.
    """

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
        trainer_state, best = state.trainer_state, Path(self._serialization_dir, "best.th")
        tracker = trainer_state["metric_tracker"]
        if tracker["best_epoch"] is not None:
            trainer_state["best_model_filename"] = str(best)
            at_epoch_end = not trainer_state["batches_in_epoch_completed"]
            if self._is_primary and tracker["is_best_so_far"] and at_epoch_end:
                averaged = trainer_state.get("moving_average", {}).get("shadows", {})
                with atomic(best) as draft:
                    torch.save(state.model_state | averaged, draft)
        return state
