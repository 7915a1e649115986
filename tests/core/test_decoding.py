import pytest

from graphmem._documents.decoding import decode_text
from graphmem._documents.parsed import UnreadableFileError

TEXT = "# Café\n\nIt’s open.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_text_is_read_however_it_was_saved(encoding):
    assert decode_text((TEXT * 5).encode(encoding)) == TEXT * 5


def test_newlines_and_accents_take_one_form():
    assert decode_text("a\r\nb\rCafe\u0301\x1a".encode()) == "a\nb\nCafé"


def test_an_empty_file_is_empty_text():
    assert decode_text(b"") == decode_text(b"\xef\xbb\xbf") == ""


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Склад открывается в шесть утра, и водители уже ждут.", "cp1251"), ("電車は十時に駅を出ます。", "shift_jis")],
)
def test_other_scripts_are_read_in_their_own_encodings(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [b"PK\x03\x04\0\0" + b"zip" * 50, b"\xff\xfea\0b", b"\x81\x8d\x8f"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(UnreadableFileError):
        decode_text(data)
