"""Saves time on every training step."""

from collections.abc import Iterable
from typing import Any, Optional

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.moving_average import MovingAverage, NamedParameter
from allennlp.training.optimizers import Optimizer, make_parameter_groups

from paote_allennlp.plugin.hardware import keep_freed_memory


@Optimizer.register("fused_adamw")
class FusedAdamW(Optimizer, torch.optim.AdamW):
    """Runs AdamW in one pass over the weights. Without weight decay, it is Adam.

    Args:
        lr: The learning rate.
        parameter_groups: Pairs of name patterns and settings, for weights that need settings of
            their own.
        weight_decay: The strength of the weight decay.
    """

    def __init__(
        self,
        model_parameters: list[tuple[str, torch.nn.Parameter]],
        lr: float,
        parameter_groups: Optional[list[tuple[list[str], dict[str, Any]]]] = None,
        weight_decay: float = 0.0,
    ) -> None:
        groups = make_parameter_groups(model_parameters, parameter_groups)
        super().__init__(groups, lr=lr, weight_decay=weight_decay, fused=True)


@MovingAverage.register("fused_exponential")
class FusedMovingAverage(MovingAverage):
    """Keeps an exponential average of the weights that train, in one pass over them.

    Unlike the stock average, it still follows the model's weights after a run is recovered.

    Args:
        decay: The share of the average that each step keeps. It is lower in the first steps.
    """

    def __init__(self, parameters: Iterable[NamedParameter], decay: float) -> None:
        super().__init__((name, weight) for name, weight in parameters if weight.requires_grad)
        self._decay = decay

    def apply(self, num_updates: Optional[int] = None) -> None:
        early = 1.0 if num_updates is None else (1 + num_updates) / (10 + num_updates)
        weights = [weight.data for _, weight in self._parameters]
        torch._foreach_lerp_([*self._shadows.values()], weights, 1 - min(self._decay, early))

    def state_dict(self) -> dict[str, Any]:
        return {"shadows": self._shadows}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        for name, shadow in self._shadows.items():
            shadow.copy_(state_dict["shadows"][name])


@TrainerCallback.register("keep_freed_memory")
class KeepFreedMemory(TrainerCallback):
    """Makes glibc keep the memory of freed tensors, which saves fetching it again at each step."""

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        keep_freed_memory()
