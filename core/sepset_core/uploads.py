"""From an uploaded file's bytes to its text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO, cast

from sepset_core.errors import InvalidRequest, TooLarge, in_bytes, shown

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_DECOMPRESSED_BYTES = 256 * 2**20
ALWAYS_UNPACKED_BYTES = 32 * 2**20
MAX_COMPRESSION_RATIO = 100
# In order of preference: nearly any bytes are Windows-1252, but few are UTF-8 by chance.
_USUAL_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]


@contextmanager
def unpacking(file: BinaryIO) -> Iterator[BinaryIO]:
    """Yield a seekable file's content as a stream, gunzipped if it is gzipped. The caller bounds how much it reads."""
    file.seek(0)
    gzipped = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    try:
        yield cast(BinaryIO, gzip.GzipFile(fileobj=file, mode="rb")) if gzipped else file
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InvalidRequest(f"The gzip file is damaged ({error}); compress it again.") from None


def decompressed(data: bytes, limit: int = MAX_DECOMPRESSED_BYTES) -> bytes:
    """Return `data`, gunzipped if it is gzipped. A file past `limit` bytes, or a bomb, is never unpacked whole."""
    plausible = max(ALWAYS_UNPACKED_BYTES, MAX_COMPRESSION_RATIO * len(data))
    with unpacking(io.BytesIO(data)) as stream:
        content = stream.read(min(limit, plausible) + 1)
    if len(content) > limit:
        raise TooLarge(f"The file holds more than {in_bytes(limit)}, which is the limit.", limit_bytes=limit)
    if len(content) > plausible:
        raise TooLarge(
            f"The file unpacks to more than {in_bytes(plausible)}, over {MAX_COMPRESSION_RATIO} times its size, "
            "as a compression bomb does; send it uncompressed.",
            limit_bytes=plausible,
        )
    return content


def decoded(data: bytes, encoding: str | None = None) -> str:
    """Return the text of a file in the named encoding, or else in Unicode or Windows-1252."""
    return str(_reading(data, encoding))


def encoding_of(data: bytes, encoding: str | None = None) -> str:
    """Return the name of the codec that `decoded` would use."""
    return _reading(data, encoding).encoding


def _reading(data: bytes, encoding: str | None) -> "CharsetMatch":
    from charset_normalizer import from_bytes

    # Names and numbers are not prose, so how much a reading looks like a language must neither refuse nor rank it.
    readings = from_bytes(data, cp_isolation=[encoding] if encoding else _USUAL_ENCODINGS, threshold=float("inf"))
    if not readings:
        tried = shown(encoding) if encoding else "UTF-8, UTF-16 or Windows-1252"
        raise InvalidRequest(f"The file cannot be read as {tried}; save it as UTF-8, or name its 'encoding'.")
    return min(readings, key=lambda reading: 0 if encoding else _USUAL_ENCODINGS.index(reading.encoding))
