"""Lets overrides reach a Jsonnet config's hidden fields, such as `epochs` and `encoder_lr`."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from allennlp.common.params import evaluate_snippet


@contextmanager
def overridden(config: Path, overrides: Mapping[str, Any]) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Gives a config in which the hidden fields are set, and the overrides that are left.

    AllenNLP applies overrides to the finished config, which has no hidden fields any more.
    """
    base = f"(import {json.dumps(str(config.absolute()))})"
    hidden = _hidden_fields(base) if overrides and config.is_file() else []
    changes = [_change(k.split("."), v) for k, v in overrides.items() if _field(k) in hidden]
    if not changes:
        yield config, {**overrides}
        return
    with TemporaryDirectory() as folder:
        (changed := Path(folder, config.name)).write_text(" + ".join([base, *changes]), "utf-8")
        yield changed, {key: value for key, value in overrides.items() if _field(key) not in hidden}


def _field(key: str) -> str:
    return key.partition(".")[0]


def _hidden_fields(base: str) -> list[str]:
    snippet = f"local c = {base}; std.setDiff(std.objectFieldsAll(c), std.objectFields(c))"
    try:
        return json.loads(evaluate_snippet("fields", snippet))
    except RuntimeError:  # The config's fault is reported when AllenNLP reads it.
        return []


def _change(path: list[str], value: Any) -> str:
    name, *rest = path
    change = f"+: {_change(rest, value)}" if rest else f": {json.dumps(value)}"
    return f"{{ {json.dumps(name)}{change} }}"
