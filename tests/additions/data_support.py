"""Helpers for the tests of downloads, which use only loopback servers of their own."""

import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer

CSV = b"a,b\n1,2\n"
FRAME = "00000_00000.ppm"


@contextmanager
def serve_http(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def list_written_files(mirror_path):
    """Return every file that a test has written, inside the working directory or not."""
    root = mirror_path.parent
    return sorted(path.relative_to(root).as_posix() for path in root.rglob("*")
                  if path.is_file() and path.parent != mirror_path)
