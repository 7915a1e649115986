import sys

from graphmem._cli.main import main

sys.exit(main())
