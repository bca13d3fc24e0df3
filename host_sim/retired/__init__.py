"""Released names that the product no longer uses, and the table of old import paths."""
