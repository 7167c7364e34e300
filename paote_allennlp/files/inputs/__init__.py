"""Raw reviews, in the files that people export. Each container's module yields numbered rows."""

from paote_allennlp.files.inputs.containers import CONTAINERS
from paote_allennlp.files.inputs.folders import files_in
from paote_allennlp.files.inputs.options import ReadOptions
from paote_allennlp.files.inputs.reading import Parser, ReviewFile, read, read_whole

__all__ = ["CONTAINERS", "Parser", "ReadOptions", "ReviewFile", "files_in", "read", "read_whole"]
