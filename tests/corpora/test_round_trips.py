"""Whatever the text, a format keeps all that it can hold, and a damaged file is an InputError."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybridcoref.corpora import WRITABLE, read_corpus, read_documents, render, write_corpus
from hybridcoref.corpora.chains import mention_over, mentions_of, pieces_of
from hybridcoref.corpora.spacing import ink
from hybridcoref.document import Chain, Document, Link, Region, Token
from hybridcoref.errors import InputError
from hybridcoref.evaluation import score

WORDS = ["Ann", "it", "é😀", ".", "<p>", "&AMP;", "</COREF>", '"', "|", "\\", "#", "_", "(1)", "@"]
GAPS = [" ", "", "\n", "\r\n", "\n\n", "\t", "\u2028", "\xa0"]
IDS = ["d", "a/b", "../up", ".hidden", "two words", "50%", "a<b>&c", "nw/x//0", "é"]


@st.composite
def documents(draw, *, crossing=True, gaps=True, tokenised=False):
    text, spans = draw(st.sampled_from(["", " "])), []
    for word, gap in draw(st.lists(st.tuples(*map(st.sampled_from, (WORDS, GAPS))), max_size=12)):
        spans.append((len(text), len(text) + len(word)))
        text += word + gap
    positions = st.integers(0, max(len(spans) - 1, 0))
    pairs = draw(st.lists(st.tuples(positions, positions), max_size=8 * bool(spans)))
    runs = sorted({(min(pair), max(pair)) for pair in pairs}, key=lambda run: (run[0], -run[1]))
    groups, kept = {}, []
    for first, last in runs:
        if crossing or not any(a < first <= b < last for a, b in kept):
            kept.append((first, last))
            has_gap = gaps and last - first > 1 and draw(st.booleans())
            pieces = [spans[first], spans[last]] if has_gap else [(spans[first][0], spans[last][1])]
            head, minimal = (draw(st.sampled_from([None, spans[first], spans[last]])) for _ in "hm")
            mention = mention_over(text, pieces, head, filter(None, [minimal]), draw(st.booleans()))
            groups.setdefault(draw(st.integers(0, 2)), []).append(mention)
    regions = (Region(*spans[0], "turn", "Ann Lee"),) if spans and draw(st.booleans()) else ()
    chains = tuple(Chain(tuple(group)) for group in groups.values())
    tokens = tuple(Token(*span, sentence=0) for span in spans if tokenised)
    return Document(text, chains, draw(st.sampled_from(IDS)), regions, tokens)


def through(document, format):
    with TemporaryDirectory() as folder:
        write_corpus([document], format, Path(folder), gold=True)
        (back,) = read_corpus([Path(folder)])
    return back


def in_ink(document, span):
    """A span counted without white space, which not every format keeps."""
    return span and tuple(len(ink(document.text[:edge])) for edge in span)


def partition(document, describe=lambda mention: ()):
    return {
        frozenset(
            tuple(in_ink(document, span) for span in (*pieces_of(m), *describe(m)))
            for m in chain.mentions
        )
        for chain in document.chains
    }


@given(documents())
def test_jsonl_is_exact(document):
    chains = tuple(
        Chain(c.mentions, (Link(c.mentions[-1], c.mentions[0], "why", 0.25),), len(c.mentions) - 1)
        for c in document.chains
    )
    tokens = (Token(0, 1, 0, "a", "X", "Y", -1, "root", "*"),) if document.text else ()
    document = replace(document, chains=chains, tokens=tokens, genre="news")
    assert through(document, "jsonl") == document


@given(documents())
def test_brat_is_exact(document):
    assert through(document, "brat") == document


@given(documents(crossing=False, gaps=False))
def test_conll_keeps_words_chains_and_speakers(document):
    back = through(document, "conll")
    assert (back.id, ink(back.text)) == (document.id, ink(document.text))
    assert partition(back) == partition(document)
    assert [r.speaker for r in back.regions] == [r.speaker for r in document.regions]


@given(documents(crossing=False))
def test_conllu_keeps_words_chains_and_gaps(document):
    back = through(document, "conllu")
    assert (back.id, ink(back.text)) == (document.id, ink(document.text))
    assert partition(back) == partition(document)


@given(documents(crossing=False, tokenised=True))
def test_conllu_keeps_heads_and_minimal_spans(document):
    def describe(mention):
        return mention.head, *mention.minimal

    assert partition(through(document, "conllu"), describe) == partition(document, describe)


@given(documents(crossing=False, gaps=False))
def test_muc_keeps_words_linked_chains_and_optional_marks(document):
    def describe(mention):
        return [(mention.start, mention.end)] * mention.optional

    back = through(document, "muc")
    assert (back.id, ink(back.text)) == (document.id, ink(document.text))
    linked = {chain for chain in partition(document, describe) if len(chain) > 1}
    assert partition(back, describe) == linked


@pytest.mark.parametrize("format", ["muc", "conll", "conllu"])
@given(documents(gaps=False))
def test_crossing_mentions_may_be_lost_but_never_changed(format, document):
    report = score([document], [through(document, format)], singletons=True, require_optional=True)
    counts = report.documents[0].counts["bcub"]
    assert counts.correct == pytest.approx(counts.in_response)


@pytest.mark.parametrize("format", WRITABLE)
@given(documents(), st.data())
def test_a_damaged_file_is_read_or_refused(format, document, data):
    text = render(document, format, gold=True)
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.sampled_from([0, 1, 5, 10_000]))
    damaged = text[:start] + data.draw(st.sampled_from(["", *'\t\n()<>"-0²'])) + text[end:]
    with TemporaryDirectory() as folder, suppress(InputError):
        Path(folder, "d.txt").write_bytes(document.text.encode())
        for back in read_documents(damaged, Path(folder, "d.ann")):
            assert all(m.text == back.text[m.start : m.end] != "" for m in mentions_of(back))
            for target in WRITABLE:
                render(replace(back, chains=back.chains[1:]), target, gold=True)
