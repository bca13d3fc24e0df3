"""Lets `python -m host_sim` stand for the `arcade2048` command."""

import sys

from host_sim.cli import main

sys.exit(main())
