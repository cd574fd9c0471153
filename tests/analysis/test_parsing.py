import textwrap
from dataclasses import fields
from itertools import count, islice

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from hybridcoref.analysis import cleaning, parsing
from hybridcoref.analysis.parsing import from_doc, parse_documents, tokens_of
from hybridcoref.analysis.pipeline import load_pipeline, stock_model
from hybridcoref.document import Document, Region
from hybridcoref.errors import PipelineError

CLEAN = """Maria Lopez didn't meet Omar in New York City last May. "He's late," she told the Times.

There is no doubt that the children's geese were flying. Let's go, y'all: I ain't gonna wait for \
nothin'. The Bank of England has $5 million, which Dr. Wu got on 3 June 1999"""


def parsed(nlp, text, *regions):
    [(_, parse)] = parse_documents(nlp, [Document(text, regions=regions)])
    return parse


def columns(parse, *skipped):
    names = [field.name for field in fields(parse) if field.name not in skipped]
    return {name: list(getattr(parse, name)) for name in names}


def as_written(parse):
    return [parse.text[start:end] for start, end in zip(parse.starts, parse.ends, strict=True)]


def test_layout_and_curly_quotes_do_not_change_the_parse(nlp):
    lines = ("\r\n".join(textwrap.wrap(paragraph, 30)) for paragraph in CLEAN.split("\n\n"))
    messy = "\t" + "\r\n \r\n".join(lines).replace(" ", " \xa0").replace("'", "’")
    messy = messy.replace('"', "“").replace("children", "chil\xaddren")
    parse, offsets = parsed(nlp, messy), ("text", "starts", "ends")
    assert columns(parse, *offsets) == columns(parsed(nlp, CLEAN), *offsets)
    assert {"n’t", "“", "chil\xaddren", "1999"} <= set(as_written(parse))


def test_a_blank_line_ends_a_sentence_and_a_line_end_does_not(nlp):
    parse = parsed(nlp, "\n\nShe saw\r\nthe\n\n\n\nbig dog")
    assert parse.paragraphs.tolist() == parse.sentences.tolist() == [0, 0, 0, 1, 1]


def test_regions_end_sentences_and_may_be_ignored(nlp):
    regions = Region(0, 7, "headline"), Region(12, 17, "ignore"), Region(13, 15, "turn")
    parse = parsed(nlp, "She saw the x = 1 dog", *regions)
    assert as_written(parse) == ["She", "saw", "the", "dog"]
    assert parse.sentences.tolist() == [0, 0, 1, 2]


@given(st.text(st.sampled_from("ab. \n\r\t’(😀\xad\ufeff\ud800\0\u2029"), max_size=30))
def test_the_words_cover_the_text(nlp, text):
    parse = parsed(nlp, text)
    visible = [cleaning.plain(word).replace("\xad", "") for word in (text, *as_written(parse))]
    assert visible[1:] == parse.forms
    assert "".join(parse.forms) == visible[0].replace(" ", "")
    roots = parse.heads < 0
    assert parse.sentences[roots].tolist() == sorted(set(parse.sentences))
    assert (parse.sentences[parse.heads] == parse.sentences)[~roots].all()


@pytest.mark.parametrize(
    "text", ["word " * 3000, "x" * 20_000, "(" * 6000, "They were here. " * 900], ids=len
)
def test_the_parser_is_given_only_short_passages_and_words(text):
    parts = list(cleaning.passages(Document(text)))
    assert max(len(part.text) for part in parts) <= cleaning.LONGEST_PASSAGE
    assert max(len(w) for part in parts for w in part.text.split()) <= cleaning.LONGEST_WORD
    pairs = [pair for part in parts for pair in zip(part.origins, part.text, strict=True)]
    assert [p for p in pairs if p[1] != " "] == [p for p in enumerate(text) if p[1] != " "]
    assert all(part.text.endswith(".") for part in parts) == ("." in text)


def test_documents_are_parsed_lazily_and_in_order(nlp):
    endless = (Document(f"Room {n}" if n % 2 else "") for n in count())
    found = [parse.forms for _, parse in islice(parse_documents(nlp, endless), 4)]
    assert found == [[], ["Room", "1"], [], ["Room", "3"]]


def test_batching_changes_nothing(nlp, monkeypatch):
    texts = [*CLEAN.split(". "), "Yes", CLEAN.replace("\n\n", " ")]
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        assert np.array_equal(doc.tensor, nlp(text).tensor)
    together = [columns(parse) for _, parse in parse_documents(nlp, map(Document, texts))]
    monkeypatch.setattr(parsing, "BATCH_CHARACTERS", 1)
    assert [columns(parse) for _, parse in parse_documents(nlp, map(Document, texts))] == together


@pytest.fixture(scope="module")
def stock():
    """The stock model under another name, so that it is loaded as a user's own."""
    return load_pipeline(str(spacy.load(stock_model()).path))


def test_our_copy_gives_what_the_stock_pipeline_gives(nlp, stock):
    assert nlp.pipe_names != stock.pipe_names
    ours = parsed(nlp, CLEAN)
    assert columns(ours) == columns(parsed(stock, CLEAN))
    assert {"PERSON", "GPE", "ORG"} <= set(ours.entity_types)
    assert len(nlp("")) == 0


def test_our_copy_agrees_with_the_stock_pipeline_on_a_corpus(nlp, stock, shared):
    for name in ("conversation_risk", "news_iodine", "fiction_beast"):
        path = shared / f"data/gum/ontogum/dev/GUM_{name}.conllu"
        lines = path.read_text(encoding="utf-8").splitlines()
        text = " ".join(line[9:] for line in lines if line.startswith("# text = "))
        assert columns(parsed(nlp, text)) == columns(parsed(stock, text))


def test_white_space_is_dropped_from_a_users_doc():
    doc = Doc(
        spacy.blank("en").vocab,
        words=["Ada", "\n", "King", "’s", "here", "\n\n", "now", "too"],
        tags=["NNP", "_SP", "NNP", "VBZ", "RB", "_SP", "RB", "RB"],
        heads=[1, 2, 3, 3, 3, 3, 5, 6],
        deps=["compound", "dep", "nsubj", "ROOT", "advmod", "dep", "advmod", "advmod"],
        ents=["B-PERSON", "I-PERSON", "I-PERSON", "O", "O", "O", "B-TIME", "O"],
    )
    parse = from_doc(doc)
    assert parse.forms == ["Ada", "King", "'s", "here", "now", "too"]
    assert as_written(parse)[2] == "’s"
    assert parse.heads.tolist() == [1, 2, -1, 2, -1, 4]
    assert parse.entities.tolist() == [0, 0, -1, -1, 4, -1]
    assert [token.sentence for token in tokens_of(parse)] == [0, 0, 0, 0, 1, 1]


def test_the_dependents_of_a_blank_root_get_a_root():
    words, deps = ["(", " ", "go", "on"], ["punct", "ROOT", "ccomp", "prt"]
    tags = ["-LRB-", "_SP", "VB", "RP"]
    parse = from_doc(Doc(spacy.blank("en").vocab, words, tags=tags, heads=[1] * 4, deps=deps))
    assert (parse.heads.tolist(), parse.relations) == ([1, -1, 1], ["punct", "ROOT", "dep"])


def test_an_unparsed_doc_is_refused():
    with pytest.raises(PipelineError, match="no dependency parse"):
        from_doc(spacy.blank("en")("Not parsed"))
