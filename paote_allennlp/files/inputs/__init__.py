"""Raw reviews, in the files that people export. Each container's module yields numbered rows."""

from paote_allennlp.files.inputs.containers import CONTAINERS
from paote_allennlp.files.inputs.folders import files_in
from paote_allennlp.files.inputs.options import ReadOptions
from paote_allennlp.files.inputs.portions import in_portions
from paote_allennlp.files.inputs.reading import FileReader, Parser, read, read_whole

__all__ = [
    "CONTAINERS",
    "FileReader",
    "Parser",
    "ReadOptions",
    "files_in",
    "in_portions",
    "read",
    "read_whole",
]
