"""How a handheld is wired: CF2 tables, and the board files and UF2 files that hold them."""
