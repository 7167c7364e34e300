import socket
import threading
from contextlib import ExitStack

import pytest
import uvicorn

from paote_allennlp.server.app import make_app


@pytest.fixture
def serve():
    """Serves an extractor from a thread, on a free port of loopback, and gives the address."""
    with ExitStack() as stack:

        def start(extractor, token=None):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            server = uvicorn.Server(uvicorn.Config(make_app(extractor, token), log_config=None))
            thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return f"http://127.0.0.1:{listener.getsockname()[1]}"

        yield start
