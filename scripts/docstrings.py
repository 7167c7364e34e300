"""Lays out docstrings and signatures as Markdown."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from inspect import Parameter
from typing import Any

from docstring_parser import DocstringStyle, parse

from benchmarks.tables import markdown_table


def prose(thing: object) -> str:
    """Returns a docstring without its list of arguments or attributes."""
    parsed = parse(inspect.getdoc(thing) or "", DocstringStyle.GOOGLE)
    return "\n\n".join(filter(None, (parsed.short_description, parsed.long_description)))


def meanings(things: Sequence[object]) -> dict[str, str]:
    """Returns what the docstrings say of each argument or attribute. An earlier one prevails."""
    return {
        entry.arg_name: " ".join((entry.description or "").split())
        for thing in reversed(things)
        for entry in parse(inspect.cleandoc(thing.__doc__ or ""), DocstringStyle.GOOGLE).params
    }


def parameter_table(
    title: str,
    parameters: Iterable[Parameter],
    meant: dict[str, str],
    show_default: Callable[[Any], str] = repr,
) -> str:
    """Returns a table with a row for each parameter, and raises if one is not explained."""
    rows = []
    for parameter in parameters:
        if not meant.get(parameter.name):
            raise ValueError(f"no docstring explains `{parameter.name}`")
        is_required = parameter.default is Parameter.empty
        cells = [
            f"`{parameter.name}`",
            f"`{type_name(parameter.annotation)}`",
            "required" if is_required else f"`{show_default(parameter.default)}`",
            meant[parameter.name],
        ]
        rows.append([cell.replace("|", r"\|") for cell in cells])
    return markdown_table([title, "Type", "Default", "Meaning"], rows) if rows else ""


def type_name(annotation: Any) -> str:
    """Spells a type without its modules, and without AllenNLP's `Lazy`, which no config sees."""
    name = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    name = re.sub(r"~|\b(?:\w+\.)+(?=\w)", "", name)
    name = re.sub(r"Lazy\[(\w+)\]", r"\1", name)
    return re.sub(r"^Optional\[(.*)\]$", r"\1 | None", name)


def parameters_of(thing: Any) -> list[Parameter]:
    """Returns the parameters of a function, or the fields of a data class with their defaults."""
    parameters = dict(inspect.signature(thing).parameters)
    for field in dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ():
        if field.default_factory is not dataclasses.MISSING:
            parameters[field.name] = parameters[field.name].replace(default=field.default_factory())
    return [parameter for name, parameter in parameters.items() if name != "self"]
