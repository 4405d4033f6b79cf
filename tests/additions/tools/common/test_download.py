"""Downloads from a server that stalls, fails or changes its file."""

import ssl
import urllib.error
from http.server import BaseHTTPRequestHandler
from unittest.mock import Mock

import pytest

import data
from common import download
from data_support import list_written_files, serve_http
from support import call_main


@pytest.mark.parametrize("resumes", [True, False])
def test_stalled_download_is_retried(resumes, mirror_path, monkeypatch):
    content, offsets = b"PK" + bytes(range(256)), []

    class StallingHandler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if resumes else 0
            offsets.append(start)
            self.send_response(206 if start else 200)
            self.send_header("ETag", '"1"')
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
            self.send_header("Content-Length", len(content) - start)
            self.end_headers()
            self.wfile.write(content[start:100 if len(offsets) == 1 else None])
            if len(offsets) == 1:
                self.rfile.read()  # Send nothing more, until the client hangs up.

    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.5)
    with serve_http(StallingHandler) as address:
        download.download_file(address, mirror_path / "got.zip", mirror_path)
    assert (mirror_path / "got.zip").read_bytes() == content
    assert offsets[1] == (100 if resumes else 0)


@pytest.mark.parametrize("status, content_range, body", [
    (200, "", b"PKchanged"), (206, "bytes 4-5/9", b"an"), (206, "bytes 0-8/9", b"PKchanged"),
    (416, "bytes */3", b""),
], ids=["changed file", "short range", "wrong offset", "unsatisfiable range"])
def test_download_restarts_when_response_is_not_the_remainder(status, content_range,
                                                              body, mirror_path):
    responses = [(200, "", b"PKor", 9), (status, content_range, body, len(body)),
                 (200, "", b"PKchanged", 9)]
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.headers["Range"], self.headers["If-Range"]))
            code, byte_range, content, length = responses.pop(0)
            self.send_response(code)
            self.send_header("ETag", '"1"')
            self.send_header("Content-Range", byte_range)
            self.send_header("Content-Length", length)
            self.end_headers()
            self.wfile.write(content)

    with serve_http(Handler) as address:
        download.download_file(address, mirror_path / "got.zip", mirror_path)
    assert (mirror_path / "got.zip").read_bytes() == b"PKchanged"
    assert requests[:2] == [(None, None), ("bytes=4-", '"1"')]


def test_download_resumes_in_the_next_run_after_an_outage(mirror_path, monkeypatch):
    content, offsets, delays = (mirror_path / "shopping.zip").read_bytes(), [], []
    monkeypatch.setattr(download, "RETRY_DELAYS", (1, 2, 4))
    monkeypatch.setattr("time.sleep", delays.append)

    class FailingHandler(BaseHTTPRequestHandler):
        def do_GET(self):  # It sends 100 bytes, and is then down for 9 seconds of pauses.
            offsets.append(start := int(self.headers.get("Range", "bytes=0-")[6:-1]))
            if start and sum(delays) < 9:
                return self.send_error(503)
            self.send_response(206 if start else 200)
            self.send_header("ETag", '"1"')
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
            self.send_header("Content-Length", len(content) - start)
            self.end_headers()
            self.wfile.write(content[start:] if start else content[:100])

    with serve_http(FailingHandler) as address:
        assert "cannot download" in call_main(data, "shopping", "--from", address)
        assert call_main(data, "shopping", "--from", address) == 0
    assert delays == [1, 2, 4, 1, 2]
    assert offsets.count(0) == 1
    assert list_written_files(mirror_path) == ["work/shopping/shopping.csv"]


@pytest.mark.windows
def test_untrusted_certificate_gives_the_remedy(mirror_path, closed_url, monkeypatch):
    failing_mock = Mock(side_effect=urllib.error.URLError(ssl.SSLCertVerificationError()))
    monkeypatch.setattr("urllib.request.urlopen", failing_mock)
    assert "Install Certificates" in call_main(data, "--from", closed_url)
    assert failing_mock.call_count == 1
