"""Refuses stored files that are too new. Those that state no version are of version 1."""

from paote_allennlp.errors import DataError

FORMAT = 2
"""This is the newest version. It changed only the `model.json` of an export."""
MARK = "paote_format"
"""A later version is stated under this name, as a file in an archive or a field in a record."""


def refuse_newer(what: object, version: object) -> None:
    if str(version).strip() not in map(str, range(1, FORMAT + 1)):
        raise DataError(f"{what} has format {version!s:.20}; upgrade paote-allennlp to read it")
