"""How every command ends when the fault is not the program's."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from paote_allennlp.errors import DataError


@contextmanager
def plain_errors(*further: type[Exception]) -> Iterator[None]:
    """A fault in the user's files or disk gets its message, not a traceback."""
    explained: tuple[type[Exception], ...] = (DataError, OSError, *further)
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except KeyboardInterrupt:
        sys.exit(130)
    except explained as error:
        sys.exit(f"error: {error}")
