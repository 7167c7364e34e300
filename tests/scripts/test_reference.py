import re

import pytest

from scripts import reference
from scripts.docstrings import meanings, parameter_table, parameters_of


def test_the_page_is_current():
    assert reference.PAGE.read_text() == reference.page(), "run `make reference`"


def test_every_key_of_ours_is_explained_and_every_explanation_has_its_key():
    components = reference.components()
    assert {"spanmlt", "paote_brat", "calibrate"} <= {n for c in components for n in c.names}
    for component in components:
        keys = {key.name for key in component.keys}
        own = {key.name for key in component.keys if not component.is_stock(key)}
        assert own <= meanings(component.cls.__mro__[:-1]).keys(), component.names
        assert meanings([component.cls]).keys() <= keys, component.names


def test_a_component_shows_inherited_keys_and_hides_supplied_ones():
    section = reference.page().partition("#### `likely_terms`")[2].partition("####")[0]
    assert re.findall(r"^\| `(\w+)` \| `(\w+)` \| (\S+) \|", section, re.MULTILINE) == [
        ("min_chance", "float", "required"),
        ("min_spans", "int", "required"),
        ("spans_per_word", "float", "`1.0`"),
    ]


def test_an_argument_without_a_meaning_is_refused():
    def shrink(size: int | None = None, depth: int = 2):
        """Shrinks.

        Args:
            size: How large it
                ends up.
        """

    size, depth = parameters_of(shrink)
    table = parameter_table("Argument", [size], meanings([shrink]))
    assert table.splitlines()[-1] == r"| `size` | `int \| None` | `None` | How large it ends up. |"
    with pytest.raises(ValueError, match="no docstring explains `depth`"):
        parameter_table("Argument", [depth], meanings([shrink]))
