"""`make run`: get the data, or make a synthetic sample, and run all three assignments."""

import argparse
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from common import sample
from common.archives import COURSE_DATA, fetch_dataset, is_complete
from common.download import DownloadError
from common.exits import handle_errors

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    """Run each program from its own directory, as a user would."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--from", dest="mirror", metavar="DIRECTORY_OR_URL")
    csv_name, signs_directory = prepare_data(ROOT, parser.parse_args().mirror)

    run_program("shopping", "shopping.py", csv_name)
    run_program("nim", "audit.py", "--demo")
    run_program("traffic", "traffic.py", signs_directory)  # It exits if TensorFlow is missing.
    signs_path = ROOT / "traffic" / signs_directory
    image_paths = [max((signs_path / str(category)).glob("*.ppm"), key=os.path.getsize)
                   for category in (14, 17, 38)]
    names = [os.path.relpath(path, ROOT / "traffic") for path in image_paths]
    run_program("traffic", "predict.py", *names)

    print(f"""
Try next, after `source .venv/bin/activate`:
  (cd shopping && python compare.py {csv_name})
  (cd nim && python play.py --first ai --hints)
  (cd traffic && python traffic.py {signs_directory} model.h5)
  (cd traffic && python predict.py {names[0]} --explain why.png)
  make test""")
    if "synthetic" in csv_name + signs_directory:
        print("Scores on the synthetic sample say nothing of the real data; `make data` gets that.")


def prepare_data(root: Path, mirror: str | None) -> tuple[str, str]:
    """Return the names of the CSV file and the sign directory: real, or else synthetic."""
    missing = []
    try:
        for name, archives in COURSE_DATA.items():
            fetch_dataset(root / name, archives, mirror)
    except DownloadError as error:
        print(f"Note: {error}\nUsing a small synthetic sample in place of what is missing.")
        missing = [name for name, archives in COURSE_DATA.items()
                   if not is_complete(root / name, archives)]

    csv_name, signs_directory = "shopping.csv", "gtsrb"
    if f"shopping/{csv_name}" in missing:
        csv_name = "synthetic.csv"
        sample.write_sessions(root / "shopping" / csv_name)
    if f"traffic/{signs_directory}" in missing and find_spec("cv2"):
        from common import sample_signs  # It needs OpenCV, which Shopping and Nim do without.

        signs_directory = "synthetic-signs"
        sample_signs.write_signs(root / "traffic" / signs_directory)
    return csv_name, signs_directory


def run_program(directory: str, *command: str) -> None:
    """Print `command` and run it in `directory`. Exit if it fails."""
    print(f"\n{directory}$ python {' '.join(command)}", flush=True)
    if subprocess.run([sys.executable, *command], cwd=ROOT / directory).returncode:
        sys.exit(1)


if __name__ == "__main__":
    with handle_errors():
        main()
