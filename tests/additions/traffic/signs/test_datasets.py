"""Finding a data set, and reading its category directories."""

import re

import pytest

pytest.importorskip("cv2")

from signs.datasets import find_dataset, read_dataset  # noqa: E402


def read_labels(path):
    return [label for _, _, label in read_dataset(find_dataset(path))]


@pytest.mark.parametrize("nesting", ["", "gtsrb", "GTSRB/Final_Training/Images"])
def test_categories_are_found_and_metadata_is_ignored(nesting, write_image, tmp_path, capsys):
    root = tmp_path / "my dätä"
    for name in "00014", "2":
        write_image(root / nesting / name / "a.ppm")
    for name in ".DS_Store", "Thumbs.db", "._a.ppm", "GT-00014.csv":
        (root / nesting / name).touch()
        (root / nesting / "00014" / name).touch()
    write_image(root / "__MACOSX" / "2" / "._a.ppm")
    assert read_labels(root) == [2, 14]
    assert capsys.readouterr().err == ""


def test_damaged_images_and_named_directories_are_reported(write_image, tmp_path, capsys):
    write_image(tmp_path / "0" / "a.ppm")
    write_image(tmp_path / "stop" / "a.ppm")
    (tmp_path / "0" / "empty.ppm").touch()
    assert read_labels(tmp_path) == [0]
    assert capsys.readouterr().err.splitlines() == [
        "Skipped 2:", f"  {tmp_path / '0' / 'empty.ppm'}: damaged, or not an image",
        f"  {tmp_path / 'stop'}: categories are numbers"]


def test_data_set_without_readable_images_is_rejected(tmp_path):
    (tmp_path / "0").mkdir()
    (tmp_path / "0" / "a.ppm").touch()
    with pytest.raises(ValueError, match="no usable images; .*a.ppm: damaged, or not an image$"):
        read_labels(tmp_path)


def test_missing_directory_is_rejected(tmp_path):
    with pytest.raises(ValueError, match="missing: no such directory; `make data`"):
        find_dataset(tmp_path / "missing")


def test_directories_without_numbers_are_rejected(write_image, tmp_path):
    write_image(tmp_path / "stop" / "a.ppm")
    with pytest.raises(ValueError, match="categories are numbers, not stop$"):
        find_dataset(tmp_path)


def test_several_data_sets_are_listed(write_image, tmp_path):
    first, second = tmp_path / "nested" / "one", tmp_path / "two"
    for dataset in first, second:
        write_image(dataset / "0" / "a.ppm")
    with pytest.raises(ValueError, match=re.escape(f"choose one of {first}, {second}")):
        find_dataset(tmp_path)


@pytest.mark.parametrize("nesting", ["", "GTSRB/Final_Test/Images"])
def test_official_images_without_labels_name_the_separate_download(nesting, write_image, tmp_path):
    write_image(tmp_path / nesting / "00000.ppm")
    (tmp_path / nesting / "GT-final_test.test.csv").write_text("Filename;Width\n00000.ppm;9\n")
    with pytest.raises(ValueError) as error:
        find_dataset(tmp_path)
    assert str(error.value) == (
        f"{tmp_path / nesting}: has GTSRB's test images but not GT-final_test.csv, which is a "
        "separate download; extract GTSRB_Final_Test_GT.zip there, or get both with "
        "`make data official` or `ai50 data traffic official`")


def test_label_file_beside_nested_official_images_is_found(write_image, tmp_path):
    image_path = write_image(tmp_path / "GTSRB/Final_Test/Images/00000.ppm")
    image_path.with_name("GT-final_test.csv").write_text("Filename;ClassId\n00000.ppm;16\n")
    assert read_labels(tmp_path) == [16]
