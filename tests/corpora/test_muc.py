import re
from dataclasses import replace
from pathlib import Path

import pytest

from hybridcoref.corpora import read_corpus, read_documents, render
from hybridcoref.document import Chain, Document, Mention, Region
from hybridcoref.errors import InputError

EXAMPLES = Path(__file__).parents[2] / "examples" / "muc"


def read(body):
    return read_documents(f"<DOC>\n<DOCNO> d1 </DOCNO>\n<TXT>\n{body}\n</TXT>\n</DOC>\n", "k")[0]


def words(document):
    return [[mention.text for mention in chain.mentions] for chain in document.chains]


def without_coref(sgml):
    return re.sub(r"</?COREF[^>]*>", "", sgml)


def test_fields_become_regions_and_the_id_is_not_text():
    first = read_corpus([EXAMPLES / "muc6.sgml"])[0]
    assert first.id == "940302-0001."
    assert [(r.kind, first.text[r.start : r.end]) for r in first.regions] == [
        ("headline", "Harlow Mills Names Teresa Okafor to Top Job"),
        ("date", "03/02/94"),
        ("ignore", "EXAMPLE DAILY"),
        ("dateline", "DAYTON, Ohio"),
    ]
    assert "940302" not in first.text
    assert "retire in June.\n\nMs. Okafor said" in first.text


def test_muc7_has_unclosed_paragraphs_unquoted_attributes_and_forward_references():
    first, second = read_corpus([EXAMPLES / "muc7.sgml"])
    (preamble,) = (r for r in first.regions if r.kind == "preamble")
    assert first.text[preamble.start : preamble.end].endswith("SATELLITE\n\nBy DANA WHITLOCK")
    assert "this week.\n\n``The satellite" in first.text
    assert words(second)[0] == ["PLANE", "CARGO PLANE", "A cargo plane", "its", "the aircraft"]


def test_entities_and_bare_marks():
    assert read("A&AMP;P &md; R&D &lt;b&gt; 1 < 2&QL;&odd;").text == "A&P -- R&D <b> 1 < 2 &odd;"


def test_tags_in_any_case_over_lines_and_inside_words():
    document = read("<coref\nid=0>London</coref>-based <Coref ref='0' ID=\"x\"> it\n</COREF>")
    assert words(document) == [["London", "it"]]


@pytest.mark.parametrize(
    ("minimum", "mention", "expected"),
    [
        ("firm|Acme", "the firm Acme", [(4, 8), (9, 13)]),
        ("new york", "in New\n  York", [(3, 11)]),
        ("b c", "a<p>b<p>c d", [(3, 7)]),
        ("he", "the he", [(4, 6)]),
        ("a", "a b a", [(0, 1), (4, 5)]),
        ('\\"Jaws\\"', 'the "Jaws"', [(4, 10)]),
        ("A&AMP;P", "an A&AMP;P", [(3, 6)]),
        ("absent", "the firm", []),
    ],
)
def test_min(minimum, mention, expected):
    (chain,) = read(f'<COREF ID="1" MIN="{minimum}">{mention}</COREF>').chains
    assert list(chain.mentions[0].minimal) == expected


def test_faulty_links_warn_and_keep_their_mentions(caplog):
    document = read(
        '<COREF ID="1" REF="2">a</COREF> <COREF ID="2" REF="1" STAT="opt">b</COREF>\n'
        '<COREF ID="3" REF="9">c</COREF> <COREF ID="1">d</COREF> <COREF ID="5" REF="1"></COREF>'
    )
    assert words(document) == [["a", "b"], ["c"], ["d"]]
    assert document.chains[0].mentions[1].optional
    assert "k:5: REF '9'" in caplog.text
    assert "k:5: ID '1' is used again" in caplog.text


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('a\n<COREF ID="1">b', "k:5: this <COREF> is never closed"),
        ("a</COREF>", "k:4: this </COREF> closes no"),
        ('<COREF ID="1>a</COREF>', "k:4: this COREF tag cannot be read"),
        ("<DOC>", "k:1: this <DOC> has no </DOC>"),
        ("</DOC>\n<TXT>", "k:5: <TXT> stands outside"),
    ],
)
def test_faults_name_their_line(body, message):
    with pytest.raises(InputError, match=message):
        read(body)


@pytest.mark.parametrize("name", ["muc6.sgml", "muc7.sgml"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_response_is_the_input_with_other_tags(name, line_end):
    sgml = "<!-- keys -->\n" + (EXAMPLES / name).read_text().replace("\n", line_end)
    keys = read_documents(sgml, name)
    written = "".join(render(replace(key, chains=key.chains[:2]), "muc") for key in keys)
    assert without_coref(written) == without_coref(sgml)
    assert "MIN=" not in written
    assert [words(d) for d in read_documents(written, name)] == [words(key)[:2] for key in keys]


def test_a_tag_never_cuts_an_entity():
    document = read("a &MD; b")
    chain = Chain((Mention(0, 3, "a -"), Mention(5, 6, "b")))
    assert '<COREF ID="1">a &MD;</COREF>' in render(replace(document, chains=(chain,)), "muc")


def test_a_converted_key_has_min_from_heads_and_no_singletons(caplog):
    text = 'Sale\nthe "A|B" firm sold it <now>'
    firm, it = Mention(5, 19, text[5:19], head=(9, 14)), Mention(25, 27, "it", optional=True)
    chains = Chain((Mention(0, 4, "Sale"),)), Chain((firm, it))
    document = Document(text, chains, "d", (Region(0, 4, "headline"),))
    (back,) = read_documents(render(document, "muc", gold=True), "k")
    assert back.regions == document.regions
    assert words(back) == [['the "A|B" firm', "it"]]
    assert [back.text[s:e] for s, e in back.chains[0].mentions[0].minimal] == ['"A|B"']
    assert back.chains[0].mentions[1].optional
    assert "muc cannot hold singletons (left out): 1" in caplog.text
