"""Writes small review files and reads them back, without a model."""

import json

import openpyxl

from paote_allennlp.files.inputs import FileReader, ReadOptions


def opened(path, content=None, **options):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return FileReader(path, ReadOptions(**options))


def read(path, content=None, **options):
    return [row.to_json() for row in opened(path, content, **options)]


def texts(path, content=None, **options):
    """Gives each row's text, or the line of an error row."""
    return [row.get("line") or row["text"] for row in read(path, content, **options)]


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def workbook_at(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for cells in rows:
            sheet.append(cells)
    book.save(path)
    return path
