"""Bridges to what torch, transformers and the hub client have dropped since AllenNLP's release.

Each name is lent to AllenNLP alone: other code in the process sees the libraries as they are.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial, wraps
from importlib.util import find_spec
from types import ModuleType
from typing import Any


class _Missing(ModuleType):
    """Stands in for something that AllenNLP imports and this project never uses."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _Missing(f"{self.__name__}.{name}")

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        raise ImportError(f"this part of AllenNLP needs {self.__name__}, which is not installed")


@contextmanager
def _lent(namespace: dict[str, Any], names: dict[str, Any]) -> Iterator[None]:
    absent = names.keys() - namespace.keys()
    namespace.update({name: names[name] for name in absent})
    try:
        yield
    finally:
        for name in absent:
            del namespace[name]


def optional_torchvision(module: ModuleType) -> Iterator[None]:
    names = (
        ()
        if find_spec("torchvision")
        else ("torchvision", "torchvision.ops", "torchvision.ops.boxes")
    )
    with _lent(sys.modules, {name: _Missing(name) for name in names}):
        yield


def old_hub_names(module: ModuleType) -> Iterator[None]:
    import huggingface_hub

    gone = [name for name in ("HfFolder", "Repository") if not hasattr(huggingface_hub, name)]
    with _lent(vars(huggingface_hub), {name: _Missing(f"huggingface_hub.{name}") for name in gone}):
        yield


def old_adamw(module: ModuleType) -> Iterator[None]:
    import torch
    import transformers

    class AdamW(torch.optim.AdamW):
        def __init__(self, *args: Any, correct_bias: bool = True, **kwargs: Any) -> None:
            if not correct_bias:
                raise ValueError("correct_bias=false left transformers together with its AdamW")
            super().__init__(*args, **kwargs)

    with _lent(vars(transformers), {"AdamW": AdamW}):
        yield


def old_tokenizer_methods(module: ModuleType) -> Iterator[None]:
    yield
    load = module.get_tokenizer

    def get_tokenizer(model_name: str, **kwargs: Any) -> Any:
        kwargs.pop("add_special_tokens", None)
        tokenizer = load(model_name, **kwargs)
        tokenizer.encode_plus = tokenizer.__call__
        tokenizer.build_inputs_with_special_tokens = partial(_framed, tokenizer)
        return tokenizer

    vars(module)["get_tokenizer"] = get_tokenizer


def _framed(tokenizer: Any, ids: list[int]) -> list[int]:
    frame = tokenizer("a", return_special_tokens_mask=True)
    inside = [i for i, special in enumerate(frame["special_tokens_mask"]) if not special]
    return [*frame["input_ids"][: inside[0]], *ids, *frame["input_ids"][inside[-1] + 1 :]]


def quiet_plateau(module: ModuleType) -> Iterator[None]:
    yield
    import torch

    scheduler = module.ReduceOnPlateauLearningRateScheduler

    @wraps(scheduler.__init__)  # AllenNLP reads a config's keys off this signature.
    def init(self: Any, optimizer: Any, verbose: bool = False, **kwargs: Any) -> None:
        plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, **kwargs)
        super(scheduler, self).__init__(plateau)

    scheduler.__init__ = init
