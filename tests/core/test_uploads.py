import gzip

import pytest

from sepset_core.errors import InvalidRequest, TooLarge
from sepset_core.uploads import decoded, decompressed, encoding_of


def test_gzip_is_unpacked_up_to_the_limit():
    assert decompressed(gzip.compress(b"ab") + gzip.compress(b"cd"), limit=4) == decompressed(b"abcd") == b"abcd"
    with pytest.raises(TooLarge, match="1 KiB"):
        decompressed(gzip.compress(bytes(10**6)), limit=1024)


def test_a_bomb_is_refused_below_the_limit():
    with pytest.raises(TooLarge, match="send it uncompressed"):
        decompressed(gzip.compress(bytes(2**20)) * 100)


@pytest.mark.parametrize("damaged", [gzip.compress(b"abcd" * 9)[:-6], b"\x1f\x8b" + bytes(20)])
def test_a_damaged_gzip_is_refused(damaged):
    with pytest.raises(InvalidRequest, match="damaged"):
        decompressed(damaged)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("name", ["α→β", "€5", "发生", "Größe"])
def test_unicode_is_never_taken_for_a_code_page(name, encoding):
    text = f'digraph {{ "{name}" -> b }}'
    assert decoded(text.encode(encoding)) == text


def test_other_bytes_are_windows_1252_unless_an_encoding_is_named():
    assert decoded("[ÄÖÜ][€]".encode("cp1252")) == "[ÄÖÜ][€]"
    assert decoded("[Łódź]".encode("cp1250"), "windows-1250") == "[Łódź]"
    assert encoding_of("é".encode("latin-1"), "ISO-8859-1") == "latin_1"


@pytest.mark.parametrize("encoding", ["utf-8", "no such encoding"])
def test_bytes_that_are_not_in_the_named_encoding_are_refused(encoding):
    with pytest.raises(InvalidRequest, match=encoding):
        decoded(b"caf\xe9 au lait", encoding)
