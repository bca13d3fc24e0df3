"""`arcade2048 doctor` and `bench`: the report, the hardware test, and timings."""

from host_sim.tools.doctor.examination import (
    examine_backup as examine_backup,
    examine_board as examine_board,
)
from host_sim.tools.doctor.report import Report as Report
