import gzip
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybridcoref.analysis import lexicon
from hybridcoref.analysis.tables import Strings, packed

SCRIPT = Path(__file__).parents[2] / "scripts" / "build_gender.py"


@pytest.mark.parametrize(
    ("phrase", "kind"),
    [("King", "masculine"), ("actress", "feminine"), ("New  York", "neuter"), ("dogs", "plural")],
)
def test_the_expected_kind_has_the_greatest_share(phrase, kind):
    shares = {kind: lexicon.pronoun_share(phrase, kind) for kind in lexicon.KINDS}
    assert max(shares, key=shares.get) == kind
    assert sum(shares.values()) == pytest.approx(1, abs=0.02)


def test_first_and_last_words_have_shares_of_their_own():
    assert lexicon.first_word_share("Mary", "feminine") > 0.7
    assert lexicon.last_word_share("Inc.", "neuter") > 0.7
    assert lexicon.first_word_share("Lady", "feminine") != lexicon.last_word_share(
        "Lady", "feminine"
    )


def test_all_numbers_are_alike():
    assert lexicon.phrase_count("1999") == lexicon.phrase_count("7") > 0


def test_counts_tell_rare_words_from_common_ones():
    assert lexicon.word_count("company") > lexicon.phrase_count("company")
    assert lexicon.word_count("company") > lexicon.word_count("walrus")


def test_first_names():
    assert lexicon.female_share("María") > 0.95 > 0.05 > lexicon.female_share("OMAR")
    assert lexicon.name_count("John") > 1_000_000 > lexicon.name_count("Mary-Jane")


@pytest.mark.parametrize("word", ["qqxzzy", "😀😀", "\ud800"])
def test_unknown_words(word):
    assert lexicon.pronoun_share(word, "neuter") is lexicon.last_word_share(word, "plural") is None
    assert lexicon.phrase_count(word) is lexicon.word_count(word) is None
    assert lexicon.female_share(word) is lexicon.name_count(word) is None


@given(st.sets(st.text("aé😀 ", max_size=3)), st.text("aé😀 \n", max_size=3))
def test_packed_strings_are_found_like_those_of_a_list(lines, wanted):
    lines = sorted(lines)
    strings = Strings(packed(lines))
    assert [strings[row] for row in range(len(lines))] == lines
    assert strings.find(wanted) == (lines.index(wanted) if wanted in lines else None)


def test_the_builder_keeps_shares_of_what_is_frequent(tmp_path):
    source = tmp_path / "counts.gz"
    source.write_bytes(gzip.compress(b"elf\t6 2 0 0\nold elf\t16 0 0 0\nrare \xff\t1 0 0 0\n"))
    runpy.run_path(str(SCRIPT))["build_gender"]([source], tmp_path)
    with np.load(tmp_path / "gender.npz") as table:
        assert table["keys"].tobytes() == b"elf\nold elf\n"
        assert table["shares"].T.tolist() == [[75, 25, 0, 0], [100, 0, 0, 0]]
        frequency = 2 ** (table["word_counts"][0] / lexicon.STEPS_PER_DOUBLING)
    assert frequency == pytest.approx(24, rel=0.05)
