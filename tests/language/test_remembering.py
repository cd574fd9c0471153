"""The cache of the shipped rules' syntax."""

from pathlib import Path

import pytest

from hybridcoref.language import remembering
from hybridcoref.language.diagnostics import Source

TEXT = 'list pets = cat, "the dog"\nlink r best by 1\n    when not anaphor.text in pets'


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRIDCOREF_HOME", str(tmp_path))

    def statements(text, mistakes=None):
        source = Source(Path("some.rules"), text)
        trees = remembering.remembered_statements(source, [] if mistakes is None else mistakes)
        parts = [part for tree in trees for part in tree.iter_subtrees()]
        tokens = [token for tree in trees for token in tree.scan_values(bool)]
        return trees, [str(source.place(p)) for p in parts + tokens], [*map(source.excerpt, parts)]

    return statements


def test_the_second_reading_is_the_same_and_needs_no_parser(read, monkeypatch):
    first = read(TEXT)
    monkeypatch.delattr(remembering, "parse_statements")
    assert read(TEXT) == first


def test_an_edit_and_a_damaged_entry_are_noticed(read, tmp_path):
    first = read(TEXT)
    (entry,) = (tmp_path / "rules").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"cat", b"cow"))
    assert read(TEXT) == first != read(TEXT.replace("cat", "cow"))


def test_a_mistake_is_reported_every_time(read):
    mistakes = [], []
    for found in mistakes:
        read("3 +", found)
    assert list(map(len, mistakes)) == [1, 1]


def test_a_cache_that_cannot_be_written_stops_nothing(read, tmp_path):
    (tmp_path / "rules").touch()
    assert len(read(TEXT)[0]) == 2
