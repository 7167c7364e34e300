"""Serve extraction over HTTP, with a page to try it on."""

import os
from argparse import ArgumentParser, Namespace

from paote_allennlp.cli import options
from paote_allennlp.errors import DataError

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_MIN_TOKEN_LENGTH = 16


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument(
        "--host", default=_LOOPBACK[0], help="any address but loopback needs PAOTE_TOKEN to be set"
    )
    options.add_model(parser)


def run(args: Namespace) -> None:
    token, is_local = os.environ.get("PAOTE_TOKEN"), args.host in _LOOPBACK
    if (token or not is_local) and len(token or "") < _MIN_TOKEN_LENGTH:
        raise DataError(f"set PAOTE_TOKEN to a secret of at least {_MIN_TOKEN_LENGTH} characters")
    # Imported here, since the serve extra may be missing.
    import uvicorn

    from paote_allennlp.server.app import make_app

    extractor = options.load_model(args)
    try:
        extractor.extract("A first run shows that the model works.")
    except ValueError as error:
        raise DataError(f"{args.model} cannot be served: {error}") from error
    app = make_app(extractor, [*_LOOPBACK, "[::1]"] if is_local else ["*"], token)
    # An access log would hold whatever a client put in the address.
    uvicorn.run(app, host=args.host, port=args.port, access_log=False)
