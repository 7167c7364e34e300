"""Savings on every training step."""

from collections.abc import Iterable
from typing import Any, Optional

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.moving_average import MovingAverage, NamedParameter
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


@MovingAverage.register("fused_exponential")
class FusedMovingAverage(MovingAverage):
    """The stock exponential average, in one pass over the weights that train.

    A recovered stock one follows copies of the weights, and so never again touches the model.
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
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        keep_freed_memory()
