"""The embedded settings, in a data folder of the tests' own."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith(("TURINGGAME_", "OPENAI_"))]:
    del os.environ[name]
os.environ.pop("DATABASE_URL", None)
os.environ.pop("REDIS_URL", None)
os.environ["TURINGGAME_HOME"] = tempfile.mkdtemp(prefix="turinggame-tests-")
# The tests of scheduled duels turn them on.
os.environ["TURINGGAME_DUELS_A_DAY"] = "0"
atexit.register(shutil.rmtree, os.environ["TURINGGAME_HOME"], ignore_errors=True)

from turinggame.settings import *  # noqa: E402, F403
from turinggame.settings import DATABASES, HOME  # noqa: E402

# A file, since the live core writes from several threads.
DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
