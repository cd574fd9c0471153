import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybridcoref.corpora import read_documents
from hybridcoref.document import Chain, Document, Mention, Token
from hybridcoref.evaluation import align, score, score_gap
from hybridcoref.evaluation.gap import names

TEXT = "Ann Lee, the mayor of Rome, spoke"


def span(words, text=TEXT):
    return text.index(words), text.index(words) + len(words)


def mention(words, head=None, minimal=None, text=TEXT):
    least = (span(minimal, text),) if minimal else ()
    return Mention(*span(words, text), words, head and span(head, text), least)


@pytest.mark.parametrize(
    ("key", "found", "expected"),
    [
        (mention("the mayor", "mayor"), [("mayor", "mayor"), ("the mayor", "the")], {1: 0}),
        (
            mention("the mayor of Rome", None, "mayor"),
            [("Rome", "Rome"), ("mayor", "mayor")],
            {1: 0},
        ),
        (mention("the mayor", None, "mayor"), [("the mayor of Rome", "mayor")], {0: 0}),
        (mention("the mayor of Rome", "mayor"), [("Rome", "Rome")], {}),
        (mention("Rome", "Rome"), [("the mayor of Rome", "mayor")], {}),
        (mention("Ann Lee, the mayor", "Ann"), [("Ann Lee", "Lee")], {0: 0}),
        (mention("the mayor of Rome"), [("Rome", "Rome"), ("the mayor", "mayor")], {1: 0}),
    ],
)
def test_align(key, found, expected):
    assert align([key], [mention(*pair) for pair in found]) == expected


mentions = st.builds(
    lambda start, length: Mention(start, start + length, "x" * length, (start, start + 1)),
    st.integers(0, 8),
    st.integers(1, 4),
)


@given(st.lists(mentions), st.lists(mentions))
def test_align_is_one_to_one_and_keeps_equal_spans(keys, found):
    aligned = align(keys, found)
    assert len(set(aligned.values())) == len(aligned)
    assert {keys[k] for f, k in aligned.items() if keys[k] == found[f]} == set(keys) & set(found)


def test_head_matching_uses_the_keys_tree_for_both_sides():
    heads = {"Ann": -1, "Lee": 0, "the": 3, "mayor": 0}
    tokens = tuple(Token(*span(word), 0, head=head) for word, head in heads.items())
    key = Chain((mention("Ann Lee, the mayor", "Ann"), mention("the mayor of Rome", "mayor")))
    response = Chain((mention("Ann Lee", "Lee"), mention("mayor")))
    documents = [Document(TEXT, (key,), tokens=tokens)], [Document(TEXT, (response,))]
    assert score(*documents, matching="head").conll == 100
    assert score(*documents).conll == 0


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Ann Lee's", True),
        ("Mayor Ann Lee", True),
        ("Secretary of State Ann Lee", True),
        ("Ann Lee, the mayor of Rome,", True),
        ("the wife of Bo, Ann Lee", True),
        ("Ann Lee's sister", False),
        ("a friend of Ann Lee", False),
        ("Ann Lee and Bo", False),
        ("Bo and Ann Lee", False),
        ("Ann Lee films", False),
    ],
)
def test_which_mentions_stand_for_a_gap_name(words, expected):
    assert names(mention(words, text=words), mention("Ann Lee", text=words), words) is expected


def test_gap_measure():
    keys = read_documents(
        "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
        "1\tAnn Eve she\tshe\t8\tAnn\t0\tTRUE\tEve\t4\tFALSE\n"
        "2\tTom Bob His\tHis\t8\tTom\t0\tFALSE\tBob\t4\tTRUE\n",
        "k",
    )

    def response(key, words):
        chain = Chain(tuple(mention(word, text=key.text) for word in words.split()))
        return Document(key.text, (chain,), key.id)

    report = score_gap(keys, [response(keys[0], "Ann Eve she"), response(keys[1], "Bob His")])
    assert report["masculine"].f1 == 100
    assert report["feminine"][:2] == (100, 50)
    assert report["overall"].f1 == pytest.approx(80)
    assert report.ratio == pytest.approx(2 / 3)
