"""Find what reviews talk about, and what they say of it."""

# The start-up hook imports this file in every Python process, so it imports nothing itself.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from paote_allennlp.files.pair_tables import pair_rows
    from paote_allennlp.loading import Extractor

__all__ = ["Extractor", "pair_rows"]


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = {"Extractor": "loading", "pair_rows": "files.pair_tables"}[name]
    return getattr(import_module(f"{__name__}.{module}"), name)
