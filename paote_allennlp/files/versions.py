"""The version of what users store. Archives and records that state none are of version 1."""

from paote_allennlp.errors import DataError

FORMAT = 2
"""The newest version. It changed only the `model.json` of an export."""
MARK = "paote_format"
"""Where a later version is stated: a file in an archive, and a field in a record."""


def refuse_newer(what: object, version: object) -> None:
    if str(version).strip() not in map(str, range(1, FORMAT + 1)):
        raise DataError(f"{what} has format {version!s:.20}; upgrade paote-allennlp to read it")
