"""Download a zip file over a connection that may stall or break."""

import hashlib
import http.client
import ssl
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

TIMEOUT_SECONDS = 12.0
RETRY_DELAYS = (1, 2, 4)  # Seconds before each retry, while the attempts make no progress
MAX_BYTES = 10**9  # For an archive, packed or unpacked. The largest holds a quarter of this.
CERTIFICATE_MESSAGE = (
    "Python does not trust the site's certificate. On macOS, run \"Install Certificates.command\" "
    "in Python's directory under Applications. Or download the file with a browser, and then run "
    "`ai50 data --from DIRECTORY` or `make data FROM=DIRECTORY`."
)


class DownloadError(ValueError):
    """An archive could not be downloaded."""


def download_file(url: str, path: Path, download_directory: Path) -> None:
    """Download `url` to `path`. A partial file stays in `download_directory` for the next run."""
    url_hash = hashlib.sha256(url.encode()).hexdigest()[:8]
    partial_path = download_directory / f".{path.name}-{url_hash}.part"
    with suppress(FileNotFoundError):
        partial_path.replace(path)  # Of two concurrent runs, only one can claim it.
        get_validator_path(partial_path).replace(get_validator_path(path))
    path.touch()
    get_validator_path(path).touch()
    try:
        download_with_retries(url, path)
    except (DownloadError, KeyboardInterrupt):
        if path.stat().st_size:
            get_validator_path(path).replace(get_validator_path(partial_path))
            path.replace(partial_path)
        raise
    get_validator_path(path).unlink()
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            raise DownloadError(f"cannot download {url}: got a web page, perhaps one to sign in")


def get_validator_path(path: Path) -> Path:
    """Return the file that stores the ETag or Last-Modified header of the download at `path`."""
    return path.with_stem(f"{path.stem}.validator")


def download_with_retries(url: str, path: Path) -> None:
    """Resume after each failure, until several consecutive attempts make no progress."""
    max_size, delays = path.stat().st_size, list(RETRY_DELAYS)
    while True:
        try:
            return resume_download(url, path)
        except (OSError, http.client.HTTPException) as error:
            status, reason = getattr(error, "code", None), getattr(error, "reason", error)
            if isinstance(reason, ssl.SSLCertVerificationError):
                raise DownloadError(f"cannot download {url}: {CERTIFICATE_MESSAGE}") from None
            if status == http.client.REQUESTED_RANGE_NOT_SATISFIABLE:
                path.write_bytes(b"")
            if path.stat().st_size > max_size:
                max_size, delays = path.stat().st_size, list(RETRY_DELAYS)
            if not delays or status in (http.client.FORBIDDEN, http.client.NOT_FOUND):
                raise DownloadError(f"cannot download {url}: {reason}") from None
            time.sleep(delays.pop(0))


def resume_download(url: str, path: Path) -> None:
    """Request the rest of `url`. A server that cannot resume sends the whole file again."""
    size, validator = path.stat().st_size, get_validator_path(path).read_text("latin-1")
    headers = {"Range": f"bytes={size}-", "If-Range": validator} if size and validator else {}
    request = urllib.request.Request(url, headers=headers)
    with (urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response,
          path.open("ab" if response.status == 206 else "wb") as file):
        length = response.headers.get("Content-Length")
        total = file.tell() + int(length) if length else 0
        if response.status != 206:
            validator = response.headers["ETag"] or response.headers.get("Last-Modified", "")
            get_validator_path(path).write_text(validator, "latin-1")
        elif response.headers["Content-Range"] != f"bytes {size}-{total - 1}/{total}":
            file.truncate(0)
            raise ConnectionError("the Content-Range header does not match the requested range")
        while chunk := response.read1(2**20):
            file.write(chunk)
            if max(total, file.tell()) > MAX_BYTES:
                raise ValueError(f"{url}: larger than the limit of 1 GB")
            show_progress(f"Downloading {path.name}", file.tell(), total)
        if file.tell() < total:
            raise ConnectionError("the connection closed early")


def show_progress(task: str, completed: int, total: int) -> None:
    """Update one progress line on a terminal. In a log, write only its final state."""
    if completed == total or sys.stderr.isatty():
        amount = f"{completed / total:.0%}" if total else f"{completed / 1e6:.0f} MB"
        print(f"{task}: {amount}", end="\n" if completed == total else "\r", file=sys.stderr)
