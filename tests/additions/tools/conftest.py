"""Fixtures for the tests of the grader and of downloads."""

import hashlib
import socket
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest

from common import archives, download
from data_support import CSV, FRAME, serve_http
from grader.execution.supervisor import Supervisor
from grader.results import CheckInfo, CheckResult, Grade, Status


@pytest.fixture
def stub_checks(tmp_path, monkeypatch):
    """Work in `tmp_path`, and replace the slow checks: a file fails if it contains "# wrong".

    The text after that comment becomes the failure's details.
    """
    def run_checks(supervisor):
        submission = supervisor.submission
        _, marker, details = submission.source.decode().partition("# wrong")
        function = next(iter(submission.assignment.signatures))
        check = CheckInfo("check_stub", function, "works", is_given=False)
        status = Status.FAILED if marker else Status.PASSED
        return Grade(submission, (CheckResult(check, status, details),))

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Supervisor, "run_checks", run_checks)


@pytest.fixture
def mirror_path(tmp_path, monkeypatch):
    """Provide small archives laid out like the real ones, and an empty working directory."""
    contents = {
        "shopping.zip": {"shopping/shopping.csv": CSV, "shopping/shopping.py": "starter"},
        "gtsrb.zip": {f"gtsrb/0/{FRAME}": "whole", "gtsrb/../../../b.ppm": "b",
                      f"/gtsrb/1/{FRAME}": "c"},
        "gtsrb-small.zip": {f"gtsrb-small/2/{FRAME}": "a", "gtsrb-small/.DS_Store": ""},
    }
    for directory in "mirror", "work":
        (tmp_path / directory).mkdir()
    for name, members in contents.items():
        with zipfile.ZipFile(tmp_path / "mirror" / name, "w") as archive:
            for member, content in members.items():
                archive.writestr(member, content)
    digest = hashlib.sha256(CSV).hexdigest()
    for name, [archive] in archives.COURSE_DATA.items():
        monkeypatch.setitem(archives.COURSE_DATA, name,
                            [archive._replace(file_count=1, sha256=archive.sha256 and digest)])
    monkeypatch.setattr(download, "RETRY_DELAYS", (0, 0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "mirror"


@pytest.fixture
def mirror_url(mirror_path):
    with serve_http(partial(SimpleHTTPRequestHandler, directory=mirror_path)) as address:
        yield address


@pytest.fixture
def closed_url():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"
