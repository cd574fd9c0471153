from dataclasses import replace

import pytest

from hybridcoref.corpora import read_documents, render
from hybridcoref.document import Chain, Document, Mention, Region, Token
from hybridcoref.errors import InputError

ROWS = """\
# newdoc id = d1
# global.Entity = eid-etype-head-minspan
# meta::genre = news
# speaker = Ann
# text = The dog's here,  mine.
1 The the DET DT _ 2 det _ Entity=(e1[1/2]-animal-2-2
2-3 dog's _ _ _ _ _ _ _ _
2 dog dog NOUN NN _ 4 nsubj _ Entity=e1[1/2])|Gloss=dog
3 's be AUX VBZ _ 4 cop _ _
4 here here ADV RB _ 0 root _ Bridge=e1<e2|Entity=(e2-place)|SpaceAfter=No
5 , , PUNCT , _ 6 punct _ _
6 mine my PRON PRP _ 2 appos _ Entity=(e1[2/2]-animal-2-2)|SpaceAfter=No
7 . . PUNCT . _ 4 punct _ _

# newpar
# text = Zum Hund
1-2 Zum _ _ _ _ _ _ _ _
1 Zu zu ADP _ _ 3 case _ _
1.1 x _ _ _ _ _ _ _ Entity=(e1-animal-3
2 dem der DET _ _ 3 det _ _
3 Hund Hund NOUN _ _ 0 root _ Entity=e1)

"""
SAMPLE = "".join(
    line if line.startswith("#") else line.replace(" ", "\t") for line in ROWS.splitlines(True)
)


def read(text):
    return read_documents(text, "k")[0]


def test_text_tokens_and_turns():
    document = read(SAMPLE)
    assert document.text == "The dog's here,  mine.\n\nZum Hund"
    words = [document.text[token.start : token.end] for token in document.tokens]
    assert words == ["The", "dog", "'s", "here", ",", "mine", ".", "Zu", "m", "Hund"]
    assert document.tokens[8] == Token(26, 27, 1, "der", "DET", None, 9, "det")
    assert (document.id, document.genre) == ("d1", "news")
    assert document.regions == (Region(0, 22, "turn", "Ann"),)


def test_mentions_with_gaps_and_empty_nodes():
    (dog, hund), (here,) = (chain.mentions for chain in read(SAMPLE).chains)
    assert (dog.parts, dog.head, dog.minimal) == (((0, 7), (17, 21)), (4, 7), ((4, 7),))
    assert (hund.text, hund.head) == ("m Hund", (28, 32))
    assert here.head == (10, 14)


def test_text_is_made_from_the_words_where_the_comment_differs():
    assert read(SAMPLE.replace("The dog's here,  mine.", "?")).text.startswith("The dog's here, m")


def test_an_unchanged_document_is_given_back_as_it_was():
    assert render(read(SAMPLE), "conllu") == SAMPLE


def test_new_chains_replace_only_the_coreference():
    document = read(SAMPLE)
    chains = (Chain((document.chains[0].mentions[0], Mention(28, 32, "Hund", head=(28, 32)))),)
    written = render(replace(document, chains=chains), "conllu")
    assert read(written) == replace(document, chains=chains)
    assert "Gloss=dog" in written
    assert "Bridge" not in written
    assert [row.split("\t")[:9] for row in written.splitlines()] == [
        row.split("\t")[:9] for row in SAMPLE.splitlines()
    ]


def test_a_parsers_tokens_are_used_and_text_that_they_miss_is_kept():
    tokens = Token(4, 9, 0, head=2, relation="nsubj"), Token(9, 10, 0), Token(10, 13, 0, head=-1)
    back = read(render(Document("A1 \nO'Day ran", tokens=tokens), "conllu"))
    assert back.text == "A1 O'Day ran"
    assert [(token.sentence, token.head) for token in back.tokens] == [(0, None), (1, 2), (1, -1)]


def test_entity_ids_differ_between_documents():
    one = Document("a", (Chain((Mention(0, 1, "a"),)),), "one")
    cells = {render(replace(one, id=name), "conllu").split("Entity=")[-1] for name in "xy"}
    assert len(cells) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SAMPLE.replace("Entity=e1)", "_"), "k:19: unbalanced bracket"),
        (SAMPLE.replace("(e2-place)", "e2)"), "k:10: unbalanced bracket"),
        (SAMPLE.replace("Entity=(e1[2/2]-animal-2-2)|", ""), "k:6: the part after"),
        (SAMPLE.replace("\n5\t", "\n6\t"), "k:11: .* where word 5 is due"),
        (SAMPLE.replace("\t6\tpunct", "\t9\tpunct"), "k:11: the head '9'"),
        (SAMPLE[: SAMPLE.index("PUNCT")], "k:11: CoNLL-U has 10 columns"),
        (SAMPLE[: SAMPLE.index("7\t.")], "k:12: the words stop"),
        (SAMPLE[: SAMPLE.index("1-2")], "k:15: comments without words"),
    ],
    ids=range(8),
)
def test_faults_name_their_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
