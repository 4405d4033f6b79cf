"""`ai50 test`, as a student or a teacher types it."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import grade
from grader_support import (
    CORRECT,
    WRONG,
    create_zip,
    edit_plain,
    grade_into_table,
    is_running,
    read_column,
    write_files,
)
from support import ROOT, call_main, run_script


@pytest.mark.windows
def test_correct_file_passes_and_leaves_nothing_in_its_directory(tmp_path):
    files = {"nim.py": f"open('log', 'w').close()\n{edit_plain('nim')}", "plot_nim.py": "1 / 0"}
    process = run_script("tools/cli.py", "test", cwd=write_files(tmp_path, files))
    assert (process.returncode, process.stderr) == (0, "")
    assert process.stdout.startswith("nim.py: passed\n")
    assert sorted(os.listdir(tmp_path)) == list(files)


def test_helper_module_beside_the_file_fails(tmp_path, capsys):
    write_files(tmp_path, {"nim.py": f"import helper\n{edit_plain('nim')}", "helper.py": ""})
    assert call_main(grade, tmp_path) == 1
    assert "  Hint:     check50 receives only nim.py." in capsys.readouterr().out


def test_one_persons_files_give_reports_and_name_what_was_not_graded(stub_checks, capsys):
    write_files("ada", {"nim/nim.py": CORRECT, "nim/nim.py.txt": "", "shop/shopping.py": CORRECT,
                        "docs/a.md": "", "old.rar": ""})
    assert call_main(grade, "ada") == 0
    assert capsys.readouterr().out.splitlines() == [
        "nim/nim.py: passed", "  get_q_value", "    ok    works", "",
        "shop/shopping.py: passed", "  load_data", "    ok    works",
        "nim/nim.py.txt was not graded. check50 needs a Python file named nim.py. Rename it.",
        "old.rar was not graded. It is not a zip file. Unpack it first."]


def test_class_gives_a_table(stub_checks, capsys):
    write_files("class", {"ada_nim.py": CORRECT, "b n.zip": create_zip({"nim.py": WRONG}),
                          "cy/essay.pdf": "", "marks.xlsx": ""})
    assert call_main(grade, "class", "--no-sandbox") == 1
    assert capsys.readouterr().out.splitlines() == [
        "Submission      Verdict     Score  Checks passed  Fix first",
        "ada_nim.py      passed      100    1 of 1",
        "b n.zip/nim.py  failed      80     0 of 1         get_q_value: works",
        "cy/             not graded                        "
        "Found no shopping.py, nim.py or traffic.py.",
        "", "1 of 3 passed.",
        "Graded under another name: 1. check50 needs the file name nim.py.",
        "Not a submission: marks.xlsx.",
        "For one file's full report, name it: ai50 test 'class/b n.zip/nim.py'"]
    assert call_main(grade, "class/b n.zip/nim.py") == 1
    assert capsys.readouterr().out.startswith("nim.py: failed\n")


def test_without_a_sandbox_only_a_class_is_refused(stub_checks, monkeypatch):
    monkeypatch.setattr(grade, "get_unavailability_reason", lambda: "it needs Linux")
    write_files("class", {"ada/nim.py": CORRECT, "ada/shopping.py": CORRECT, "ben/nim.py": CORRECT})
    assert call_main(grade, "class", "--csv", "grades.csv") == (
        "Error: a class is graded only in the sandbox, and this computer has none (it needs "
        "Linux). Without it, students' code can read and change your files. Grade on Linux 6.7 or "
        "later, name one file, or pass --no-sandbox if you trust all of the code")
    assert os.listdir() == ["class"]
    assert call_main(grade, "class/ada") == 0
    assert call_main(grade, "class", "--no-sandbox") == 0


def test_control_characters_in_names_never_reach_the_terminal(stub_checks, capsys):
    name = "\x1b[2J\n"
    write_files(".", {"bad.zip": create_zip({f"{name}.rar": ""})})
    assert call_main(grade, "bad.zip").endswith(
        "/\\x1b[2J\\n.rar: It is not a zip file. Unpack it first.")
    for source in WRONG, CORRECT:
        files = {f"{name}/nim.py": source, f"{name}nim.py": source, f"{name}.txt": ""}
        grade_into_table(write_files(".", {"all.zip": create_zip(files)}) / "all.zip")
    assert "\x1b" not in "".join(capsys.readouterr())


@pytest.mark.parametrize("arguments, message", [
    (["empty"], "empty: holds no shopping.py, nim.py or traffic.py"),
    (["absent"], "absent: no such file or directory"),
    (["--seconds", 0], "--seconds must be from 1 to 86400, not 0"),
    (["--csv", "empty"], "empty: expected a file name, in a directory that exists"),
    (["--csv", "absent/grades.csv"],
     f"{Path('absent/grades.csv')}: expected a file name, in a directory that exists"),
])
def test_bad_argument_gives_one_line(arguments, message, stub_checks):
    write_files(".", {"nim.py": CORRECT, "empty/notes.txt": ""})
    assert call_main(grade, *arguments) == f"Error: {message}"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a process these signals")
@pytest.mark.parametrize("name, status, message", [
    ("SIGINT", 130, "Stopped. 1 of 2 were saved.\n"),
    ("SIGHUP", 130, "Stopped. 1 of 2 were saved.\n"),
    ("SIGKILL", -9, ""),
])
def test_stopped_run_keeps_its_rows_and_leaves_no_worker(name, status, message, tmp_path,
                                                         monkeypatch):
    def reset_signals():
        for number in signal.SIGINT, signal.SIGHUP:
            signal.signal(number, signal.SIG_DFL)

    monkeypatch.chdir(tmp_path)
    write_files(".", {"class/ada/nim.py": "", "class/ben/nim.py": "while True: pass", "tmp/a": ""})
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    command = [sys.executable, ROOT / "tools/grade.py", "class", "--csv=grades.csv", "--no-sandbox"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True,
                      preexec_fn=reset_signals) as process:
        assert "[1/2] ada/nim.py\n" in process.stderr
        workers = process.children()
        process.send_signal(getattr(signal, name))
        assert (process.stderr.read(), process.wait()) == (message, status)
    psutil.wait_procs(workers, timeout=5)
    assert read_column("Verdict") == {"class/ada/nim.py": "failed"}
    assert [worker for worker in workers if is_running(worker.pid)] == []
    if name != "SIGKILL":
        assert os.listdir("tmp") == ["a"]
