"""Python imports this as it starts, which leaves the program no frame of ours below it."""

import os
import sys

from redirect import install

sys.path.remove(os.environ.pop("PYTHONPATH"))
del sys.modules["redirect"]
install(None, os.environ.pop("BANRYE_FOLDERS"))
