"""The start-up hook. `paote_allennlp.pth` installs it in every Python process of the environment.

It imports nothing and does nothing until one of AllenNLP's modules is imported.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec


class Finder:
    @staticmethod
    def find_spec(
        name: str, path: "Sequence[str] | None", target: object = None
    ) -> "ModuleSpec | None":
        if not name.startswith("allennlp."):
            return None
        from paote_allennlp.compat.loader import patched_spec

        return patched_spec(name, path)


def install() -> None:
    if Finder not in sys.meta_path:
        sys.meta_path.insert(0, Finder)
