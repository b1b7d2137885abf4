import sys

from turinggame.cli import main

sys.exit(main())
