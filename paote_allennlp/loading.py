"""Opens a stored model, with the back end that its kind needs."""

from os import PathLike
from pathlib import Path

from paote_allennlp.errors import DataError
from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.extraction.manifest import READY


class Extractor(BaseExtractor):
    """Finds aspects, opinions and pairs in reviews of any length."""

    @classmethod
    def load(cls, model: str | PathLike[str] | None = None) -> "Extractor":
        """Opens an archive or an exported folder, or else the ready English model."""
        path = Path(READY if model is None else model)
        if not path.exists():
            raise DataError(f"the model {model} is not there")
        # Each back end needs a runtime that the other's users need not wait for, or have.
        if path.is_dir():
            from paote_allennlp.extraction import exported

            return cls(exported.load(path))
        from paote_allennlp.plugin import backend

        return cls(backend.load(path))
