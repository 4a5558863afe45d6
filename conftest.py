"""Set-up for every test, nbval's runs of the notebooks in labs/ included."""

import os

from labutils.course import NO_BARS, ONE_THREAD

os.environ.update(ONE_THREAD | NO_BARS)

pytest_plugins = ["support.figures"]
