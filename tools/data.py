"""Download the data to where the course's commands look for it.

In a directory that holds shopping.py, nim.py or traffic.py, this gets only
that project's data, and puts it beside the file. Anywhere else, it gets the
data of all the projects, and puts it into shopping/ and traffic/.

example: ai50 data traffic official --from /media/mirror
"""

import argparse
import sys
from pathlib import Path

from common.archives import COURSE_DATA, EXTRA_DATA, fetch_dataset
from common.exits import handle_errors
from grader.assignments import ASSIGNMENTS

ROOT = Path(__file__).resolve().parent.parent
EXTRAS = {"official": "GTSRB's official test set", "lectures": "the data of the lectures' programs"}


def main() -> None:
    """Fetch each data set that is missing or incomplete."""
    # The installed package has no lecture/ directories, and so no use for their data.
    extras = [name for name, datasets in EXTRA_DATA.items()
              if all((ROOT / path).parent.is_dir() for path in datasets)]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    additions = "".join(f" `{name}` adds {EXTRAS[name]}." for name in extras)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"A project's name gets the data of that project only.{additions}")
    parser.add_argument("--from", dest="mirror", metavar="DIRECTORY_OR_URL",
                        help="Take the zip files from a directory or a mirror.")
    args = parser.parse_intermixed_args()

    with handle_errors():
        choices = [*ASSIGNMENTS, *extras]
        if unknown := [name for name in args.names if name not in choices]:
            raise ValueError(f"nothing here uses {unknown[0]!r}; choose from {', '.join(choices)}")
        local_assignments = [name for name in ASSIGNMENTS if Path(f"{name}.py").is_file()]
        named_assignments = [name for name in ASSIGNMENTS if name in args.names]
        assignments = named_assignments or local_assignments or list(ASSIGNMENTS)
        selected = {name: archives for name, archives in COURSE_DATA.items()
                    if name.partition("/")[0] in assignments}
        for name in args.names:
            selected |= EXTRA_DATA.get(name, {})
        if not selected:
            print("Nim needs no data.")
        succeeded = []
        for name, archives in selected.items():
            assignment, _, relative_path = name.partition("/")
            target = Path(relative_path if assignment in local_assignments else name)
            succeeded.append(fetch_dataset(target, archives, args.mirror))
        sys.exit(0 if all(succeeded) else 1)


if __name__ == "__main__":
    main()
