import pytest

from proofs.files import decode, encode_like, read_text, write_atomically
from proofs.language import InputError

ENCODINGS = [("", "utf-8"), ("\ufeff", "utf-8"), ("", "cp1252"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]


@pytest.mark.parametrize(("mark", "codec"), ENCODINGS)
@pytest.mark.parametrize("text", ["é", "a×b", "$x$ à", "où l’œuf\r\n", r"$\{\}^_^ é|||~~$", "% coding: latin-1\nété"])
def test_short_texts_are_decoded_and_written_back_alike(text, mark, codec):
    data = (mark + text).encode(codec)
    assert decode(data) == text
    assert encode_like(text + "!", data) == (mark + text + "!").encode(codec)


@pytest.mark.parametrize(
    ("content", "message"), [(b"\x89PNG\0\0", "not a text file"), (b"x" * 2_000_001, "2 MB")], ids=["binary", "large"]
)
def test_what_is_not_a_text_of_fair_size_is_refused(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / "a", limit=2_000_000)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_text(tmp_path / "a")
    with pytest.raises(InputError, match="folder"):
        read_text(tmp_path)


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "a", "old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space"):
        write_atomically(tmp_path / "a", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]
