"""The game in a terminal: the same firmware and saves as the window, shown as text."""
