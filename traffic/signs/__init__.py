"""The code that Traffic's commands share. The submission, traffic.py, imports none of it."""

import os
import sys
from importlib.util import find_spec

if not find_spec("cv2"):
    sys.exit("Error: Traffic needs OpenCV, which is not installed; "
             "run `pip install opencv-python-headless`")

# OpenCV reads these on import, so the commands reach it only through this package.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_IO_MAX_IMAGE_PIXELS", "250000000")  # Phones reach 200 million.
