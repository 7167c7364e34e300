"""Makes an installed package look absent for a while, to libraries that import it unasked."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class _Refuser:
    def __init__(self, package: str) -> None:
        self._package = package

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == self._package:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


@contextmanager
def absent(package: str) -> Iterator[None]:
    """Within the block, importing `package` fails, unless it has been imported before.

    spaCy's thinc imports torch wherever that is installed, which takes longer than all the rest of
    a command's start, and it has no setting against that. It does without torch from then on, so
    this is for a command's own process, not for a library call.
    """
    sys.meta_path.insert(0, refuser := _Refuser(package))
    try:
        yield
    finally:
        sys.meta_path.remove(refuser)
