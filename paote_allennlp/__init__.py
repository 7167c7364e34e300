"""Find what reviews talk about, and what they say of it."""

# The start-up hook imports this file in every Python process, so it imports nothing itself.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from paote_allennlp.extraction.extractor import Extractor

__all__ = ["Extractor"]


def __getattr__(name: str) -> "type[Extractor]":
    if name != "Extractor":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from paote_allennlp.extraction.extractor import Extractor

    return Extractor
