"""Two savings on every training step."""

from typing import Any, Optional

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.optimizers import Optimizer, make_parameter_groups

from paote_allennlp.plugin.hardware import keep_freed_memory


@Optimizer.register("fused_adamw")
class FusedAdamW(Optimizer, torch.optim.AdamW):
    """AdamW in one pass over the weights. Without weight decay, it is Adam."""

    def __init__(
        self,
        model_parameters: list[tuple[str, torch.nn.Parameter]],
        lr: float,
        parameter_groups: Optional[list[tuple[list[str], dict[str, Any]]]] = None,
        weight_decay: float = 0.0,
    ) -> None:
        groups = make_parameter_groups(model_parameters, parameter_groups)
        super().__init__(groups, lr=lr, weight_decay=weight_decay, fused=True)


@TrainerCallback.register("keep_freed_memory")
class KeepFreedMemory(TrainerCallback):
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        keep_freed_memory()
