"""From an uploaded file's bytes to its text."""

import gzip
import io
import zlib

from sepset_core.errors import InvalidRequest, TooLarge, in_bytes, shown

MAX_DECOMPRESSED_BYTES = 512 * 2**20
_USUAL_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decompressed(data: bytes, limit: int = MAX_DECOMPRESSED_BYTES) -> bytes:
    """Return `data`, gunzipped if it is gzipped. No more than `limit` bytes are ever unpacked."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    except (EOFError, OSError, zlib.error) as error:
        raise InvalidRequest(f"The gzip file is damaged ({error}); compress it again.") from None
    if len(content) > limit:
        raise TooLarge(f"The file unpacks to more than {in_bytes(limit)}, which is the limit.", limit_bytes=limit)
    return content


def decoded(data: bytes, encoding: str | None = None) -> str:
    """Return the text of a file in the named encoding, or else in Unicode or Windows-1252."""
    from charset_normalizer import from_bytes

    # Files of numbers and symbols look like noise to a judge of prose, so none is refused for its looks.
    match = from_bytes(data, cp_isolation=[encoding] if encoding else _USUAL_ENCODINGS, threshold=float("inf")).best()
    if match is None:
        tried = shown(encoding) if encoding else "UTF-8, UTF-16 or Windows-1252"
        raise InvalidRequest(f"The file is not text in {tried}; save it as UTF-8, or name its 'encoding'.")
    return str(match)
