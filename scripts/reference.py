"""Writes docs/reference.md from the docstrings: `python -m scripts.reference`."""

import dataclasses
import inspect
import json
from collections.abc import Callable, Iterator
from inspect import Parameter
from pathlib import Path
from typing import Any, NamedTuple

from allennlp.commands import Subcommand
from allennlp.common import Registrable
from allennlp.common.from_params import infer_method_params
from more_itertools import map_reduce

import paote_allennlp.plugin  # noqa: F401 (importing it registers the components)
from paote_allennlp import Extractor, pair_rows
from paote_allennlp.corpora.dataset_check import check_dataset
from paote_allennlp.evaluation.score_sheet import score_predictions
from paote_allennlp.export.folder import export
from paote_allennlp.recipes.explaining import explain
from paote_allennlp.recipes.post_training import post_train
from paote_allennlp.recipes.reporting import ReportOptions, mention_table, write_report
from paote_allennlp.recipes.self_training import self_train
from paote_allennlp.recipes.sweeping import sweep
from paote_allennlp.recipes.training import train
from paote_allennlp.records import Pair, Review, Span
from scripts.docstrings import meanings, parameter_table, parameters_of, prose, type_name

PAGE = Path(__file__).parents[1] / "docs/reference.md"

_TOP_LEVEL = (Extractor, pair_rows)
_INTERFACE: dict[Any, tuple[str, ...]] = {
    Extractor: ("load", "extract", "stream"),
    Review: ("to_json",),
    Pair: (),
    Span: (),
    pair_rows: (),
    train: (),
    sweep: (),
    explain: (),
    self_train: (),
    post_train: (),
    export: (),
    write_report: (),
    mention_table: (),
    ReportOptions: (),
    check_dataset: (),
    score_predictions: (),
}
"""These are the public classes and functions, each with the methods that the page shows."""

_SUPPLIED = {
    *("vocab", "serialization_dir", "instances", "model", "dataset_reader", "ddp_accelerator"),
    *("parameters", "model_parameters", "input_dim", "word_dim", "word_embedder", "outputs"),
}
"""AllenNLP or the enclosing model passes these arguments, so no config holds them."""

_OPENING = """<!-- Made by `make reference`. Edit the docstrings instead. -->

# Reference

This page lists the [Python interface](#python-interface), and the [config keys](#config-keys) of
each component that the plugin registers."""
_ON_KEYS = """## Config keys

A config chooses a component by its `type`, and gives its keys beside that:

```jsonnet
pruner: { type: 'terms', spans_per_word: 0.25, min_spans: 7 }
```

A default here is the component's own. The configs in `training_config/` often set another value."""


class Component(NamedTuple):
    """A component is a registered class, under all the names that share its docstring."""

    kind: str
    names: list[str]
    cls: Any
    constructor: str

    @property
    def keys(self) -> list[Parameter]:
        found = infer_method_params(self.cls, getattr(self.cls, self.constructor)).values()
        return [key for key in found if key.name not in {"self", "kwargs", *_SUPPLIED}]

    def is_stock(self, key: Parameter) -> bool:
        """Tells whether a key is AllenNLP's alone, so that its manual explains it."""
        methods = (vars(cls).get(self.constructor) for cls in _our_classes(self.cls))
        own = (inspect.signature(getattr(m, "__func__", m)).parameters for m in methods if m)
        return not any(key.name in parameters for parameters in own)


def components() -> list[Component]:
    registered = (
        ((base.__name__, _documented(cls), constructor or "__init__"), name)
        for base, classes in Registrable._registry.items()
        for name, (cls, constructor) in classes.items()
        if base is not Subcommand and _is_ours(cls)
    )
    grouped = map_reduce(registered, lambda both: both[0], lambda both: both[1], sorted)
    found = (Component(kind, names, cls, method) for (kind, cls, method), names in grouped.items())
    return sorted(found, key=lambda component: component[:2])


def page() -> str:
    parts = [_OPENING, "## Python interface", *_interface(), _ON_KEYS]
    for kind, group in map_reduce(components(), lambda component: component.kind).items():
        parts += [f"### {kind}", *(part for component in group for part in _component(component))]
    return "\n\n".join(filter(None, parts)) + "\n"


def _interface() -> Iterator[str]:
    for thing, methods in _INTERFACE.items():
        module = "paote_allennlp" if thing in _TOP_LEVEL else thing.__module__
        yield f"### `{thing.__name__}`"
        yield f"`from {module} import {thing.__name__}`"
        yield prose(thing)
        if dataclasses.is_dataclass(thing):
            yield parameter_table("Field", parameters_of(thing), meanings([thing]))
        elif inspect.isfunction(thing):
            yield from _arguments(thing)
        for name in methods:
            yield f"#### `{thing.__name__}.{name}`"
            yield prose(method := getattr(thing, name))
            yield from _arguments(method)


def _arguments(function: Callable[..., Any]) -> Iterator[str]:
    yield parameter_table("Argument", parameters_of(function), meanings([function]))
    yield f"The result is of type `{type_name(inspect.signature(function).return_annotation)}`."


def _component(component: Component) -> Iterator[str]:
    first, *others = (f"`{name}`" for name in component.names)
    yield f"#### {first}"
    yield prose(component.cls)
    if others:
        yield f"These types take the same keys: {', '.join(others)}."
    meant = meanings(_our_classes(component.cls))
    stock = [key for key in component.keys if component.is_stock(key) and key.name not in meant]
    own = [key for key in component.keys if key not in stock]
    yield parameter_table("Key", own, meant, json.dumps)
    if stock:
        yield f"It also takes AllenNLP's own {', '.join(f'`{key.name}`' for key in stock)}."
    if not component.keys:
        yield "It has no keys."


def _is_ours(cls: type) -> bool:
    return cls.__module__.startswith("paote_allennlp.")


def _our_classes(cls: type) -> list[type]:
    return [*filter(_is_ours, cls.__mro__)]


def _documented(cls: type) -> type:
    """Returns the nearest class of ours that has a docstring of its own."""
    for own in _our_classes(cls):
        if own.__doc__:
            return own
    raise ValueError(f"{cls.__name__} has no docstring")


if __name__ == "__main__":
    PAGE.write_text(page())
