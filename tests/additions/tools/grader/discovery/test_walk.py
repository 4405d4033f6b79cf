"""Zip files, as other programs write them."""

import struct

import pytest

from grader_support import create_zip, discover_submissions, write_files


def discover_zip(directory, content):
    return discover_submissions(write_files(directory, {"all.zip": content}) / "all.zip")


def test_nested_zip_files_are_searched_and_each_problem_is_named(tmp_path):
    submissions = discover_zip(tmp_path, create_zip({
        "ada.zip": create_zip({"nim\\nim.py": "", "__MACOSX/nim/._nim.py": ""}),
        "ben.zip": create_zip({"../../nim.py": "", "env/site-packages/nim.py": ""}),
        "cy.zip": "truncated", "dee.rar": "", "eve.zip": create_zip({}),
    }))
    assert {path: submission.error for path, submission in submissions.items()} == {
        "ada.zip/nim/nim.py": "", "ben.zip/nim.py": "",
        "cy.zip": "It cannot be read: File is not a zip file.",
        "dee.rar": "It is not a zip file. Unpack it first.",
        "eve.zip/": "Found no shopping.py, nim.py or traffic.py."}


def test_zip_files_nested_too_deeply_are_refused(tmp_path):
    content = create_zip({"nim.py": ""})
    for _ in range(4):
        content = create_zip({"inner.zip": content})
    with pytest.raises(ValueError, match="inside 4 other zip files. Unpack it first"):
        discover_zip(tmp_path, content)


def test_code_page_name_does_not_block_the_zip_file(tmp_path):
    content = create_zip({"ada/nim.py": "", "MXller/nim.py": ""}).replace(b"MXller", b"M\x81ller")
    assert list(discover_zip(tmp_path, content)) == ["Müller/nim.py", "ada/nim.py"]


def test_deflate64_asks_for_the_zip_file_to_be_unpacked(tmp_path):
    content = bytearray(create_zip({"ada/nim.py": ""}))
    struct.pack_into("<H", content, content.index(b"PK\1\2") + 10, 9)  # The compression method
    assert discover_zip(tmp_path, bytes(content))["ada/nim.py"].error == (
        "The zip file is encrypted, or uses a compression method that Python lacks. "
        "Unpack it first.")


def test_members_with_the_same_path_are_all_submissions(tmp_path):
    submissions = discover_zip(tmp_path, create_zip({"a/nim.py": "1", "./a/nim.py": "2"}))
    assert {path: submission.source for path, submission in submissions.items()} == {
        "a/nim.py": b"1", "a/nim.py (2)": b"2"}
