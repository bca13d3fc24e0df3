"""`arcade2048 doctor` and `bench`: the report, the hardware test, and timings."""
