"""Hands an export's graph to ONNX Runtime so that it reads no file but the export's weights."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from paote_allennlp.errors import DataError
from paote_allennlp.extraction.manifest import WEIGHTS

_KEY = b"location"
_OWN_LOCATION = b"\x0a%c%b\x12%c%b" % (len(_KEY), _KEY, len(WEIGHTS), WEIGHTS.encode())
"""ONNX encodes with these bytes that a tensor lies in the export's file of weights."""


@contextmanager
def checked_graph(path: Path) -> Iterator[Path]:
    """Gives the path to open. Linked files are copied, since the runtime follows few links."""
    if _names_another_file(path.read_bytes()):
        raise DataError(f"{path.name} is damaged, or takes weights from outside {WEIGHTS}")
    files = path, path.with_name(WEIGHTS)
    if not any(file.is_symlink() for file in files):
        yield path
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as copies:
        for file in files:
            shutil.copyfile(file, Path(copies, file.name))
        yield Path(copies, path.name)


def _names_another_file(message: bytes) -> bool:
    """Searches every nested message, and so needs no schema from the large `onnx` package."""
    if _KEY not in message or message == _OWN_LOCATION:
        return False
    try:
        fields = UnknownFieldSet(Empty.FromString(message))
    except DecodeError:  # The key itself is no message, so any other location ends here.
        return True
    return any(
        isinstance(field.data, bytes) and _names_another_file(field.data) for field in fields
    )
