from dataclasses import replace
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybridcoref.corpora import read_documents
from hybridcoref.document import Chain, Document, Mention
from hybridcoref.errors import InputError
from hybridcoref.evaluation import ALL_METRICS, CONLL_METRICS, score

LETTERS = "abcdefghi"


def document(chains, name="d", genre=None):
    """Each letter is a mention, as in "abc de"."""
    groups = [[Mention(i := LETTERS.index(c), i + 1, c) for c in word] for word in chains.split()]
    return Document(LETTERS, tuple(Chain(tuple(group)) for group in groups), name, genre=genre)


def scored(key, response, **options):
    return score([document(key)], [document(response)], **options)


@st.composite
def partitions(draw):
    labels = draw(st.lists(st.integers(0, 4), min_size=len(LETTERS), max_size=len(LETTERS)))
    groups = ("".join(c for c, n in zip(LETTERS, labels, strict=True) if n == k) for k in range(4))
    return " ".join(filter(None, groups))


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("muc", 2 / 5, 2 / 5),
        ("bcub", (4 / 3 + 1 / 3 + 1 / 4 + 4 / 4) / 7, (2 + 1 / 2 + 1 / 2 + 1) / 8),
        ("ceafm", 4 / 7, 4 / 8),
        ("ceafe", (4 / 5 + 1 / 2) / 2, (4 / 5 + 1 / 2) / 3),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        ("lea", (3 * 1 / 3 + 4 * 1 / 6) / 7, (2 * 1 + 4 * 1 / 6) / 8),
        ("mentions", 6 / 7, 6 / 8),
    ],
)
def test_the_worked_example_of_pradhan_et_al(metric, recall, precision):
    result = scored("abc defg", "ab cd fghi")[metric]
    assert result[:2] == pytest.approx((100 * recall, 100 * precision))


@given(partitions(), partitions())
def test_swapping_the_sides_swaps_recall_and_precision(one, other):
    forward, backward = scored(one, other), scored(other, one)
    for metric in set(ALL_METRICS) - {"blanc"}:
        assert forward[metric].recall == pytest.approx(backward[metric].precision)
        assert 0 <= forward[metric].f1 <= 100 + 1e-9


@given(partitions(), partitions())
def test_ceaf_and_blanc_agree_with_brute_force(one, other):
    key, response = ([set(word) for word in side.split()] for side in (one, other))
    counts = scored(one, other, singletons=True).documents[0].counts
    padded = permutations(response + [set()] * (4 - len(response)), len(key))
    best = max(sum(len(k & r) for k, r in zip(key, order, strict=True)) for order in padded)
    assert counts["ceafm"].recalled == best

    def apart(side):
        return {frozenset((a, b)) for x, y in combinations(side, 2) for a in x for b in y}

    assert counts["non_links"][:2] == (len(apart(key) & apart(response)), len(apart(key)))


def test_singletons_count_only_on_request():
    assert scored("ab c", "ab d").conll == 100
    assert scored("ab c", "ab d", singletons=True)["bcub"].f1 == pytest.approx(200 / 3)


def test_a_span_in_two_chains_counts_in_the_first(caplog):
    assert scored("ab cd", "ab bcd").conll == 100
    assert "marks 'b' more than once" in caplog.text


def test_only_the_metrics_asked_for_are_counted():
    result = scored("ab", "ab", metrics=CONLL_METRICS).signed(mentions="gold").as_json()
    assert set(result) == {*CONLL_METRICS, "conll", "signature"}
    assert result["signature"].endswith("matching:exact|singletons:drop|documents:1|mentions:gold")


def test_counts_add_up_over_documents_and_group_by_genre():
    keys = [document("abcd", "x", "news"), document("ab", "y", "bio"), document("ab", "z", "bio")]
    report = score(keys, [document("", "z"), document("ab", "y"), document("abcd", "x")])
    assert report["muc"].recall == 80
    assert [(name, r["muc"].recall) for name, r in report.by_genre()] == [
        ("bio", 50),
        ("news", 100),
    ]
    assert [r.conll for _, r in report.by_document()] == [100, 100, 0]


def test_interval_and_paired_test():
    def report(*responses):
        keys = [document("abc def", str(n)) for n in range(len(responses))]
        return score(keys, [document(r, str(n)) for n, r in enumerate(responses)])

    good, poor = report(*["abc def", "abc de"] * 6), report(*["ab", "abc"] * 6)
    low, high = good.interval()
    assert poor.conll < low < good.conll < high < 100
    comparison = good.compare(poor)
    assert comparison.difference == pytest.approx(good.conll - poor.conll)
    assert comparison.interval[0] > 0
    assert comparison.p_value < 0.01
    assert good.compare(good) == (0, (0, 0), 1)
    assert report("abc def").compare(report("ab")).p_value == 1  # one document proves nothing
    with pytest.raises(InputError, match="same documents"):
        good.compare(report("ab"))


@pytest.mark.parametrize(
    ("responses", "message"),
    [
        ([document("ab", "other")], "'d' of the key is not in the response"),
        ([document("ab"), document("ab")], "'d' of the response is not in the key"),
        ([replace(document("ab"), text="abcXefghi")], "'Xefghi' where the key has 'defghi'"),
        ([replace(document("ab"), text="abc")], "the end of the text where the key has 'defghi'"),
    ],
)
def test_other_documents_are_an_error_not_a_low_score(responses, message):
    with pytest.raises(InputError, match=message):
        score([document("ab")], responses)


def test_texts_may_differ_in_white_space():
    chain = Chain((Mention(2, 3, "a"), Mention(6, 7, "c")))
    assert score([document("ac")], [Document("\r\na b c defghi", (chain,), "d")]).conll == 100


def conll(*words):
    rows = "".join(f"d 0 {number} {word} (1)\n" for number, word in enumerate(words))
    return read_documents(f"#begin document (d); part 0\n{rows}#end document", "k")


def test_tokenised_files_align_by_position(caplog):
    assert score(conll("Ann", "she"), conll("Annabel", "she")).conll == 100
    assert "has 'Annabel' where the key has 'Ann'" in caplog.text
    with pytest.raises(InputError, match="3 tokens in the response and 2 in the key"):
        score(conll("Ann", "she"), conll("An", "n", "she"))


def muc(body):
    return read_documents(f"<DOC><DOCNO>d</DOCNO><TXT>{body}</TXT></DOC>", "k")


def test_a_key_with_min_and_opt_as_worked_out_by_hand():
    key = muc(
        '<COREF ID=1 MIN="firm|Acme">The big firm Acme</COREF> said <COREF ID=2 REF=1>it</COREF> '
        'and <COREF ID=3 REF=2 STATUS=OPT>we</COREF> back <COREF ID=4 REF=3 MIN="maker">the maker '
        'of toys</COREF>. <COREF ID=5 MIN="chief">Its new chief</COREF> said <COREF ID=6 REF=5 '
        "STATUS=OPT>I</COREF> am the <COREF ID=7 REF=5>boss</COREF>."
    )
    response = muc(
        "The big firm <COREF ID=1>Acme</COREF> said <COREF ID=2 REF=1>it</COREF> "
        "and we back the maker of <COREF ID=3 REF=1>toys</COREF>. <COREF ID=4>Its new</COREF> "
        "chief said <COREF ID=5 REF=4>I</COREF> am <COREF ID=6 REF=5>the boss</COREF>."
    )
    # "we" is forgiven, which leaves {Acme, it, maker} and {chief, I, boss}: four links.
    # "toys" and "Its new" miss their MIN. Acme-it and I-boss are right, of the response's four.
    report = score(key, response)
    assert report["muc"] == (50, 50, 50)
    assert "matching:min" in report.signature
    assert score(key, response, require_optional=True)["muc"][:2] == (40, 50)
    assert score(key, response, matching="exact")["muc"].recall == 0
