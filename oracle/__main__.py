import os
import sys

# `python -m` puts the current folder first, where any `json.py` would be run.
if not sys.flags.safe_path and sys.path[0] == os.getcwd():
    del sys.path[0]

from oracle.cli.launch import launch

launch()
