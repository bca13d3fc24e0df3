"""The game in a terminal: the same firmware and saves as the window, shown as text."""

import os

# blessed asks the terminal two questions as it starts, and some terminals never answer.
os.environ.setdefault("BLESSED_QUERY_TIMEOUT_SECONDS", "0.3")
