"""What the user already knows: speakers, entities, mentions and markup."""

from pathlib import Path

import pytest

from hybridcoref import Entity, HybridcorefError, dialogue, markdown
from hybridcoref.inputs.dialogue import transcript_regions
from hybridcoref.inputs.entities import entity_rules
from hybridcoref.resolver import assemble


def chain_of(document, words):
    start = document.text.index(words)
    found = [c for c in document.chains if any(m.start == start for m in c.mentions)]
    return [m.text for chain in found for m in chain.mentions]


TURNS = [("Ann", "I saw you."), ("support agent", "I sold you my car."), ("Ann", "I paid.")]


@pytest.mark.parametrize("turns", [TURNS, [{"speaker": s, "text": t} for s, t in TURNS]])
def test_i_and_you_follow_two_speakers(resolver, turns):
    document = resolver(turns)
    assert chain_of(document, "Ann") == ["Ann", "I", "you", "Ann", "I"]
    assert chain_of(document, "support") == ["you", "support agent", "I", "my"]


def test_a_transcript_is_rewritten_with_its_speakers(resolver):
    text = "[0:01] Ann: I lost my key.\r\n\r\nBob (0:05): I found your key.\r\n"
    rewritten = "[0:01] Ann: Ann lost Ann's key.\r\n\r\nBob (0:05): Bob found Ann's key.\r\n"
    assert resolver(text).resolved_text(replace="participants") == rewritten


@pytest.mark.parametrize("label", ["**{}:**", "**{}**:", "{}:"])
@pytest.mark.parametrize("read", [str, markdown])
def test_bold_labels_are_speakers_too(resolver, read, label):
    turns = f"{label.format('Ann')} I sent it.\n\n{label.format('Bob')} I like your draft."
    rewritten = resolver(read(turns)).resolved_text(replace="participants")
    assert rewritten == turns.replace("I sent", "Ann sent").replace("your", "Ann's")


def test_among_three_you_is_the_one_called_by_name(resolver):
    document = resolver("Ann: I won.\nBob: I lost.\nCarol: Ann, you cheated.")
    assert chain_of(document, "you") == ["Ann", "I", "Ann", "you"]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Q: Did you go?\nA: I did.", {"Q", "A"}),
        ("Xiulan: I'm here.\nDr. Okafor: So am I.", {"Xiulan", "Dr. Okafor"}),
        ("Call of 3 May\n\nSPEAKER 1: I won.\nSPEAKER 2: Good.", {"SPEAKER 1", "SPEAKER 2"}),
        ("user: I lost it.\nassistant: I can help.", {"user", "assistant"}),
        ("name: my app\nversion: 2", set()),
        ("Note: you must save first.\nWarning: I told you.", set()),
        ("Maria said: I am late.\nOmar said: You are.", set()),
        ("From: Ann\nTo: Bob\nSubject: my keys\n\nI lost them.", set()),
        ("Author: Ann\nEditor: Bob\n\nI was born in May.", set()),
        ("Monday: I ran.\nTuesday: I swam.", set()),
        ("Step 1: open your app\nStep 2: close your app", set()),
        ("I ran.\n\n" * 9 + "Ann: I won.\nBob: I lost.", set()),
    ],
)
def test_what_counts_as_a_transcript(text, speakers):
    assert {region.speaker for region in transcript_regions(text)} == speakers


def test_a_turn_needs_a_speaker():
    with pytest.raises(HybridcorefError, match="turn 2 needs a speaker"):
        dialogue([("Ann", "Hello."), {"text": "Hello."}])


@pytest.fixture(scope="module")
def informed():
    return assemble(
        entities=[
            {"name": "IBM", "aliases": ["Big Blue"], "type": "organization"},
            Entity("Andrea Rossi", ["Andrea", "the captain"], gender="male"),
            Entity("Rose", ["Rosie"]),
            Entity("Anna Bell"),
            Entity("Bell", type="organization"),
        ]
    )


def test_aliases_are_joined_and_entities_kept_apart(informed):
    text = "Big Blue hired Anna Bell. Bell sued. Rosie left. IBM thanked ROSE."
    document = informed(text)
    assert chain_of(document, "Big Blue") == ["Big Blue", "IBM"]
    assert chain_of(document, "Rosie") == ["Rosie", "ROSE"]
    assert "Bell" not in chain_of(document, "Anna Bell")
    links = [link for chain in informed("Rosie cut the rose.").chains for link in chain.links]
    assert "join same_known_entity" not in [link.reason for link in links]


def test_gender_and_type_choose_the_pronoun(informed):
    document = informed("Andrea joined IBM. He liked the work. She did not. The captain left.")
    assert chain_of(document, "Andrea") == ["Andrea", "He", "The captain"]
    assert "She" not in chain_of(document, "IBM")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- name: [A\n", r"cast.yaml:2: not valid YAML"),
        ("IBM: [Big Blue]", "expected a list of entities"),
        ("- IBM", "entity 1: expected its fields"),
        ("- name: A\n- name: B\n  alias: C", "entity 2: there is no field alias; did you mean"),
        ("- aliases: [A]", "needs a name"),
        ("- name: A\n  gender: x", "gender must be one of"),
        ("- name: A\n- name: B\n  aliases: a", "'a' names both A and B"),
    ],
)
def test_mistakes_in_an_entity_file(text, message):
    Path("cast.yaml").write_text(text)
    with pytest.raises(HybridcorefError, match=message):
        entity_rules("cast.yaml")


def test_names_are_data_whatever_they_hold():
    Path("cast.yaml").write_text("\ufeff- Name: 007\r\n  aliases: [No, 'a\"] \\']\r\n", "utf-8")
    assert chain_of(assemble(entities="cast.yaml")("007 left."), "007") == []
    assert '"007", "no"' in entity_rules("cast.yaml").text


def test_only_given_mentions_are_linked(resolver):
    document = resolver("Maria met Omar. She thanked him.", mentions=[(0, 5), (16, 19)])
    assert [[m.text for m in chain.mentions] for chain in document.chains] == [["Maria", "She"]]
    with pytest.raises(HybridcorefError, match=r"\(3, 99\) is no"):
        resolver("Maria left.", mentions=[(3, 99)])


MARKDOWN = """---
title: her notes
---
# Notes

[Maria](http://x.org/her_(it)) wrote `she = her()` and **{}** tested {} code. <http://it.org/she>

```
Maria said she was late
```

    Maria said she was late

[she]: http://her.org
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_is_rewritten_only_in_its_prose(resolver, line_end):
    text = MARKDOWN.replace("\n", line_end)
    document = resolver(markdown(text.format("she", "her")))
    assert chain_of(document, "Maria") == ["Maria", "she", "her"]
    assert document.resolved_text(min_confidence=0) == text.format("Maria", "Maria's")
