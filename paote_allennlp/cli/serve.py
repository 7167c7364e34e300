"""Serve extraction over HTTP, with a page to try it on."""

import gc
import os
import sys
from argparse import ArgumentParser, Namespace

from paote_allennlp.cli import options
from paote_allennlp.errors import DataError

_MAX_PORT = 65_535
_MIN_TOKEN_LENGTH = 16
_THREAD_TURN_SECONDS = 0.0005


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="0 takes a free one (default: 8000)")
    parser.add_argument(
        "--host", default="127.0.0.1", help="any address but loopback needs PAOTE_TOKEN to be set"
    )
    options.add_model(parser)


def run(args: Namespace) -> None:
    # Imported here, since the serve extra may be missing.
    import uvicorn

    from paote_allennlp.server.admission import LOOPBACK
    from paote_allennlp.server.app import make_app

    if not 0 <= args.port <= _MAX_PORT:
        raise DataError(f"--port must be from 0 to {_MAX_PORT}, but is {args.port}")
    token = os.environ.get("PAOTE_TOKEN", "")
    if token or args.host not in LOOPBACK:
        _check_token(token)
    extractor = options.load_model(args)
    try:
        # This shows that the model works. It also loads what other languages need, which the first
        # such request would have to wait for.
        extractor.extract(["Crisp screen.", "Pantalla nítida.", "Ostrý displej."])
    except ValueError as error:
        raise DataError(f"{args.model} cannot be served: {error}") from error
    # Beside a long request, a short one waits for Python's lock at each of its many steps, and
    # for each garbage collection. These two keep both waits short.
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    gc.freeze()
    uvicorn.run(
        make_app(extractor, token),
        host=args.host,
        port=args.port,
        workers=1,  # One process uses every core. Left unsaid, WEB_CONCURRENCY would decide.
        access_log=False,  # It would hold whatever a client put in the address.
    )


def _check_token(token: str) -> None:
    if len(token) < _MIN_TOKEN_LENGTH:
        raise DataError(f"set PAOTE_TOKEN to a secret of at least {_MIN_TOKEN_LENGTH} characters")
    if not (token.isascii() and token.isprintable() and token == token.strip()):
        raise DataError(
            "PAOTE_TOKEN is sent in an HTTP header, so it must be plain ASCII, with no curly "
            "quote, accent or line break, and no space at either end"
        )
