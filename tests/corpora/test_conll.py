from dataclasses import replace

import pytest

from hybridcoref.corpora import read_documents, render
from hybridcoref.document import Chain, Mention
from hybridcoref.errors import InputError

ONTONOTES = """\
#begin document (bc/show/01); part 002
bc/show/01  2  0  ``     ``    (TOP(S*  -    -  -  Ann_Lee  *  -
bc/show/01  2  1  The    DT    (NP(NP*  -    -  -  Ann_Lee  *  (4|(7
bc/show/01  2  2  firm   NN    *        -    -  -  Ann_Lee  *  -
bc/show/01  2  3  's     POS   *)       -    -  -  Ann_Lee  *  7)
bc/show/01  2  4  plant  NN    *        -    -  -  Ann_Lee  *  -
bc/show/01  2  5  in     IN    *        -    -  -  Ann_Lee  *  -
bc/show/01  2  6  Ohio   NNP   *)       -    -  -  Ann_Lee  *  4)
bc/show/01  2  7  ''     ''    *))      -    -  -  Ann_Lee  *  -

bc/show/01  2  0  It     PRP   (TOP*    -    -  -  Bo       *  (4)
bc/show/01  2  1  did    VBD   *        do   -  -  Bo       *  -
bc/show/01  2  2  n't    RB    *        -    -  -  Bo       *  -
bc/show/01  2  3  /.     .     *)       -    -  -  Bo       *  -

#end document
"""


def read(text):
    return read_documents(text, "k")[0]


def test_ontonotes():
    document = read(ONTONOTES)
    assert document.text == "\"The firm's plant in Ohio\"\n\nIt didn't."
    assert (document.id, document.genre) == ("bc/show/01_part002", "bc")
    assert [(r.start, r.end, r.speaker) for r in document.regions] == [
        (0, 26, "Ann Lee"),
        (28, 38, "Bo"),
    ]
    heads = [[document.text[slice(*m.head)] for m in chain.mentions] for chain in document.chains]
    assert heads == [["plant", "It"], ["firm"]]
    assert (document.tokens[9].lemma, document.tokens[0].parse_bit) == ("do", "(TOP(S*")


def test_other_columns_are_given_back():
    document = read(ONTONOTES)
    written = render(replace(document, chains=document.chains[1:]), "conll")
    expected = ONTONOTES.replace("(4|(7", "(1").replace("7)\n", "1)\n")
    assert written == expected.replace("(4)", "-").replace("4)", "-")


def test_the_part_survives_another_format():
    foreign = replace(read(ONTONOTES), source=None)
    assert render(foreign, "conll").startswith("#begin document (bc/show/01); part 002\n")


def test_litbank_leaves_the_last_column_empty():
    rows = "b\t0\t0\t_\t_\t_\t\nb\t0\t1\tHe\t_\t_\t(0)\n"
    document = read(f"#begin document (b); part 0\n{rows}\n#end document")
    assert (document.text, document.chains[0].mentions[0].text) == ("_ He", "He")
    assert "b\t0\t0\t_\t_\t_\t-\nb\t0\t1\tHe\t_\t_\t(1)\n" in render(document, "conll")


@pytest.mark.parametrize("rows", ["1 Ann (0\n2 9 0\n3 Lee 0)", "Ann (0\n9 -\nLee 0)"])
def test_narrow_variants(rows):
    document = read(f"#begin document (__); __\n{rows}\n#end document")
    assert (document.id, document.chains[0].mentions[0].text) == ("k", "Ann 9 Lee")


def test_mentions_move_to_token_edges_and_that_is_reported(caplog):
    chain = Chain((Mention(5, 7, "fi"), Mention(7, 9, "rm"), Mention(28, 30, "It")))
    back = read(render(replace(read(ONTONOTES), chains=(chain,)), "conll"))
    assert [mention.text for mention in back.chains[0].mentions] == ["firm", "It"]
    assert "(moved): 1" in caplog.text
    assert "(left out): 1" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("*  7)", "*  -", r"k:3: unbalanced bracket: the mention opened by '\(7'"),
        ("(4)", "5)", r"k:11: unbalanced bracket: '5\)' closes"),
        ("(4)", "<4>", "k:11: the last column has '<4>'"),
        ("#end document", "", "k:1: this document has no '#end document'"),
        ("#end document", "#end document\nstray -", "k:17: this line is in no document"),
        ("firm   NN    *        -    -  -  Ann_Lee  *  -", "-", "k:4: 4 columns"),
    ],
)
def test_faults_name_their_line(old, new, message):
    with pytest.raises(InputError, match=message):
        read(ONTONOTES.replace(old, new))
