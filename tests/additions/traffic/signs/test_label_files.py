"""Parsing a label file, and finding the images that it lists."""

import pytest

pytest.importorskip("cv2")

from signs.label_files import list_labelled_files  # noqa: E402

TEXT = "Filename;Note;ClassId\na.ppm;Straße;14\nb.ppm;;3\n"


@pytest.fixture
def read_label_file(tmp_path):
    """Provide a function that parses `data` as a label file beside the files in `names`."""
    def read_rows(data, names=("a.ppm", "b.ppm")):
        for name in names:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).touch()
        (tmp_path / "labels.csv").write_bytes(data)
        return list(list_labelled_files(tmp_path / "labels.csv"))

    return read_rows


@pytest.mark.parametrize("data", [
    TEXT.encode(), TEXT.encode("utf-8-sig"), TEXT.encode("cp1252"),
    TEXT.replace("\n", "\r\n").encode(), TEXT.replace("\n", "\r").encode(),
    TEXT.replace(";", ",").encode(), TEXT.replace(";", "\t").encode(),
    f"Test labels\n\n{TEXT};;\n\n".encode(),
    b'"Class ID", "File name"\n14.0, "a.ppm"\n3, b.ppm ',
], ids=["UTF-8", "BOM", "cp1252", "CRLF", "CR", "commas", "tabs", "title and empty rows", "quotes"])
def test_equivalent_files_give_the_same_rows(data, read_label_file, tmp_path):
    assert read_label_file(data) == [(str(tmp_path / "a.ppm"), 14), (str(tmp_path / "b.ppm"), 3)]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_named_as_the_cause(encoding, read_label_file):
    with pytest.raises(ValueError, match='line 1: .* UTF-16 or binary; save it as "CSV UTF-8"$'):
        read_label_file(TEXT.encode(encoding))


@pytest.mark.parametrize("data, message", [
    (b"Filename;ClassId\nc.ppm;1", "line 2: no image 'c.ppm'"),
    (b"Filename;ClassId\na.ppm;", "line 2: ClassId is '', expected a number"),
    (b"Filename;Width\na.ppm;9", "expected a CSV header with the columns ClassId and Filename"),
], ids=["missing image", "empty label", "missing column"])
def test_invalid_file_is_rejected(data, message, read_label_file):
    with pytest.raises(ValueError, match=f"labels.csv: {message}"):
        read_label_file(data)


@pytest.mark.parametrize("stems, message", [
    ("b", "its images could be those in"), ("abbac", "line 6: no image 'c.ppm'"),
], ids=["ambiguous", "split"])
def test_images_must_come_from_one_directory(stems, message, read_label_file):
    text = "Filename;ClassId\n" + "".join(f"{stem}.ppm;14\n" for stem in stems)
    with pytest.raises(ValueError, match=message):
        read_label_file(text.encode(), ["one/a.ppm", "one/b.ppm", "two/b.ppm", "two/c.ppm"])
