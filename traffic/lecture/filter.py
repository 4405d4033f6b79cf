"""Find the edges in an image with the lecture's kernel.

example: python filter.py ../explain.png
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from matplotlib.image import imsave

sys.path.append(str(Path(__file__).resolve().parents[1]))  # For the signs package
from signs.command_line import handle_errors
from signs.image_io import read_image
from signs.output_files import PLOT_METADATA, check_overwrite, write_atomically
from units import EDGE_KERNEL, convolve


def main() -> None:
    """Filter each colour by itself. Flat parts turn black, and edges stay bright."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("output_path", type=Path, nargs="?", metavar="OUT.png",
                        help="default: bridge-edges.png for bridge.png, in the current directory")
    args = parser.parse_args()
    output_path = args.output_path or Path(f"{args.image.stem}-edges.png")
    with handle_errors():
        check_overwrite(output_path)
        # Repeating the border keeps the image's size.
        image = read_image(str(args.image))[..., ::-1]  # BGR to RGB
        padded = np.pad(image, ((1, 1), (1, 1), (0, 0)), "edge").astype(np.int16)
        edges = convolve(padded, EDGE_KERNEL.astype(np.int16)).clip(0, 255).astype(np.uint8)
        with write_atomically(output_path) as temporary_path:
            imsave(temporary_path, edges, format="png", metadata=PLOT_METADATA)
        print(f"Edges saved to {output_path}.")


if __name__ == "__main__":
    main()
