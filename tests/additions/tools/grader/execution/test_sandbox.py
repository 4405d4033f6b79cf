"""What a submission can reach from the sandbox: dummy files and a loopback listener."""

import os
import socket

import pytest

import grade
from grader_support import HAS_SANDBOX, edit_plain, grade_source, read_column, write_files
from support import call_main

pytestmark = pytest.mark.skipif(not HAS_SANDBOX, reason="needs Landlock, on Linux 6.7 or later")


def run_statement(statement, use_sandbox=True):
    """Return the name of the exception that `statement` raises in a submission, or "allowed"."""
    source = f"import os, pathlib, socket, subprocess\n{statement}\nraise Exception('allowed')"
    details = grade_source("nim", source, use_sandbox=use_sandbox).results[0].details
    return details.removeprefix("Got:      ").removeprefix("Exception: ").split()[0].rstrip(":")


@pytest.mark.parametrize("statement", [
    "path.read_text()", "path.unlink()", "path.write_text('changed')", "os.truncate(path, 0)",
    "path.rename(path.with_name('moved'))", "path.with_name('new').touch()",
    "os.listdir(path.parent)", "os.symlink(path, 'link'); open('link').read()",
])
def test_file_outside_the_private_directory_is_unreachable(statement, tmp_path):
    path = write_files(tmp_path, {"grades.csv": "dummy marks"}) / "grades.csv"
    statement = f"path = pathlib.Path({str(path)!r}); {statement}"
    assert run_statement(statement) == "PermissionError"
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {
        "grades.csv": "dummy marks"}
    assert run_statement(statement, use_sandbox=False) == "allowed"


def test_child_process_is_confined_too(tmp_path):
    path = write_files(tmp_path, {"grades.csv": "dummy marks"}) / "grades.csv"
    assert run_statement(f"assert subprocess.call(['cat', {str(path)!r}]) == 1") == "allowed"


def test_graders_variables_cannot_be_read_from_proc():
    assert run_statement(f"open('/proc/{os.getpid()}/environ').read()") == "PermissionError"


def test_tcp_connection_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        statement = f"socket.create_connection({listener.getsockname()})"
        assert run_statement(statement) == "PermissionError"
        assert run_statement(statement, use_sandbox=False) == "allowed"


def test_private_directory_is_writable():
    assert run_statement("open('log', 'w'); (pathlib.Path.home() / 'cache').mkdir()") == "allowed"


def test_class_is_sandboxed_by_default(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    deletion = f"import os; os.remove({str(tmp_path / 'class/ada/nim.py')!r})"
    write_files("class", {"ada/nim.py": edit_plain("nim"), "ben/nim.py": deletion})
    assert call_main(grade, "class", "--csv", "grades.csv") == 1
    assert read_column("Score") == {"class/ada/nim.py": "100", "class/ben/nim.py": "0"}
    assert (tmp_path / "class/ada/nim.py").exists()
