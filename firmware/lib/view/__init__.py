"""Everything on the panel: state in, pixels out. Nothing here reads a button or the clock."""
