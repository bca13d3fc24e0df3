"""`deflate` for CPython. Like a stock board's, it can only inflate."""

import io
import zlib
from typing import BinaryIO

AUTO, RAW, ZLIB, GZIP = range(4)
_WINDOW_BITS = {AUTO: 32 + 15, RAW: -15, ZLIB: 15, GZIP: 16 + 15}  # As zlib names each format.


class DeflateIO(io.BytesIO):
    def __init__(self, stream: BinaryIO, format: int = AUTO, wbits: int = 0) -> None:
        super().__init__(zlib.decompress(stream.read(), _WINDOW_BITS[format]))
