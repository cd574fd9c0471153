"""The rewrite, given the right chains. "[she]2" marks a mention of chain 2, and 1 is implied."""

import pickle
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hybridcoref import Document, HybridcorefError, RuleText
from hybridcoref.analysis.parsing import parse_documents
from hybridcoref.chains import Chains
from hybridcoref.corpora import read_documents, render
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.linking import calibrate
from hybridcoref.resolution.phrasing import phrasing_of
from hybridcoref.resolver import assemble


def linked(resolver, marked, scores=()):
    """Each mention is the shortest markable around its brackets, linked to the one before."""
    text, starts, spans = "", [], []
    for piece in re.split(r"(\[|\]\d?)", marked):
        if piece == "[":
            starts.append(len(text))
        elif piece.startswith("]"):
            spans.append((starts.pop(), len(text), piece))
        else:
            text += piece
    case = Case(resolver.program, *next(parse_documents(resolver.nlp, [Document(text)])))
    case.chains, last, scores = Chains(case.size), {}, list(scores)
    mentions = list(map(case.mention, range(case.size)))
    for start, end, chain in sorted(spans):
        around = [m for m in mentions if m.start <= start and end <= m.end]
        number = mentions.index(min(around, key=lambda m: m.end - m.start))
        if chain in last:
            case.chains.link(number, last[chain], score=scores.pop(0) if scores else 1.0)
        last[chain] = number
    return replace(case.result(), phrasing=phrasing_of(case, 0.7))


def expected(marked):
    """ "[her>Ann's]" is "her" before, and "Ann's" after."""
    after = re.sub(r"\[[^\[\]>]*>([^\]]*)\]\d?[^\s.,]*", r"\1", marked)
    return re.sub(r">[^\]]*", "", marked), re.sub(r"\[|\]\d?", "", after)


PRONOUNS = [
    "[Helena] tuned [her>Helena's] violin, and we gave [her>Helena] a rose.",
    "We thanked [Helena]. The rose is [hers>Helena's].",
    "[The singers] found [their>the singers'] seats.",
    "[The children] left [their>the children's] boots.",
    "[Emily] wrote. [She>Emily has]'s been away, and [she>Emily is]'s flying home.",
    "[Emily] wrote. [She>Emily has]'s sold the house, and [she>Emily is]'s loved by all.",
    "[Paul] rang. [He>Paul had]'d left early, and [he>Paul would]'d like some tea.",
    "[The guides] rang. [They>The guides are]'re safe, and [they>the guides will]'ll rest.",
    "[O’Brien] lost [his>O’Brien’s] hat.",
    "We bought [a tent], but [it>the tent] leaked. [It>The tent] is in the shed.",
    "[Two men] came in, and [they>the two men] sat down.",
    "[Another woman] came, and [she>the other woman] stood.",
    "[A teacher and a nurse] won. [They>The teacher and the nurse] were glad.",
    "[Laura] farms. [[Her>Laura's] brother]2 helps, and [he>Laura's brother]2 likes [her>Laura].",
    "[Samuel Reyes], a retired pilot, lives here. [He>Samuel Reyes] builds gliders.",
    "[Irene Castle], who chairs the board, was late. [She>Irene Castle] blamed the fog.",
    "[Irene Castle] (born 1950) is a judge. [She>Irene Castle] lives here.",
    "[The chair, Ann Lee], spoke. [She>Ann Lee] was brief.",
    "I met [a man who sold hats]. [He>The man] smiled.",
    "[The Bank of England] raised [its>the Bank of England's] rates.",
    "When [he>Oliver] woke, [the climber] was cold. [Oliver] lit the stove.",
    "[Dana\r\nWhitaker]  won.\r\n\r\n\t[She>Dana Whitaker] rests 😀 ",
    '"[My sister] is late," I said. [She] came at noon.',
    "[My sister] is late. [She>My sister] missed the bus.",
    "[A lot of tourists] came, and [they>the tourists] queued.",
    "[A few guests] came, and [they>the few guests] danced.",
    "[About forty people] came, and [they>the forty people] danced.",
    "[More than ten ships] came, and [they>the more than ten ships] stayed.",
    "[Helena] gave [her>Helena's] speech, and we gave [her>Helena's] coat to Tom.",
    "[Helena] drove in [her>Helena's] own car.",
    "[PAUL] SOLD [HIS>PAUL'S] CAR.",
    "[Helena] rang. We send [her] parcels.",
    "[Helena] travels on [her] own, and has a boat of [her] own.",
    "[Paul] rang. [He]'d put it away.",
    "[Paul] plays chess, doesn't [he]?",
    "[The boys] won, and the three of [them] cheered.",
    "[Arthur] defended [himself].",
    "[He] lost [his] collar.",
    "[Every student] brought [his] book.",
    "[The company] is large, and [they] are hiring.",
    "[The company] said that [they>the company] would appeal.",
    "[The kettle] boiled, and [she] left.",
    "[Paul] is late, isn't [he]?",
    "[The farmers] came, and we thanked [them] all.",
    "[A driver] must show [his] or her licence.",
    "[Maria] came in. [She] is Maria.",
    '"[I] lost [my] ticket," said [Clara].',
    "[Ingrid Solberg] mends clocks. [Solberg] likes it. [The clockmaker] is busy.",
]
WIDER = [
    ("participants", '"[I>Clara] lost [my>Clara\'s] ticket," said [Clara].'),
    ("participants", '"Today [I>Clara is]\'m tired," said [Clara].'),
    ("participants", '"[I] want tea," said [Clara].'),
    ("participants", '"[I] hurt [myself]," said [Clara].'),
    ("participants", '[Clara] smiled. "Thank [you]," said Tom.'),
    ("names", "[Ingrid Solberg] is a judge. [Solberg>Ingrid Solberg] is busy."),
    ("descriptions", "[Siemens] grew. [The company's>Siemens's] shares rose."),
    ("all", "[Siemens] is [a company]. [The firm>Siemens] grew, and [it>Siemens] hired."),
]


@pytest.mark.parametrize(("group", "marked"), [("pronouns", m) for m in PRONOUNS] + WIDER)
def test_wording(resolver, group, marked):
    before, after = expected(marked)
    assert linked(resolver, before).resolved_text(replace=group) == after


@pytest.fixture(scope="module")
def story(resolver):
    return linked(resolver, "[Anna] rang. [She] was late, so [she] ran. [Her] bus left.", [0.9] * 3)


@given(st.integers(0, 60), st.integers(0, 60))
def test_edits_of_any_passage_account_for_every_character(story, start, length):
    rewrite = story.rewrite(start, start + length)
    text = rewrite.text
    for edit in reversed(rewrite.edits):
        assert text[edit.new_start : edit.new_end] == edit.text
        text = text[: edit.new_start] + story.text[edit.start : edit.end] + text[edit.new_end :]
    assert text == story.text[start : start + length]


def test_an_abbreviation_shares_the_full_stop(resolver):
    found = linked(resolver, "[Halden Corp.] grew, and we bought [it].")
    assert found.resolved_text() == "Halden Corp. grew, and we bought Halden Corp."


def test_a_passage_uses_the_whole_texts_chains(story):
    assert story.resolved_text(story.text.index("Her")) == "Anna's bus left."


def test_doubt_adds_up_along_a_chain(story):
    assert [round(edit.confidence, 3) for edit in story.rewrite().edits] == [0.9, 0.81, 0.729]
    assert story.resolved_text(min_confidence=0.85).endswith("so she ran. Her bus left.")


def test_a_weak_link_splits_a_chain(resolver):
    marked = "[Anna] rang. [She] ran. [She] met us, and [Anna Lee] waved."
    chains = linked(resolver, marked, [0.9, 0.4, 0.8]).confident(0.5).chains
    assert [[m.text for m in c.mentions] for c in chains] == [["Anna", "She"], ["She", "Anna Lee"]]
    assert [chain.representative.text for chain in chains] == ["Anna", "Anna Lee"]


def test_the_resolvers_confidence_holds_for_chains_and_rewrite():
    document = assemble(min_confidence=1)("Maria met Omar. She thanked him.")
    assert all(link.score is None for chain in document.chains for link in chain.links)
    assert document.phrasing.min_confidence == 1


def test_calibration_scales_the_log_odds_of_the_scorers_links():
    chains = Chains(3)
    chains.link(1, 0, score=0.9)
    chains.link(2, 1, rule="mine")
    calibrate(chains, 0.5, 0)
    assert chains.graph.edges[0, 1] == {"score": pytest.approx(0.75)}
    assert chains.graph.edges[1, 2] == {"rule": "mine"}


def test_a_users_rule_changes_the_grammar(resolver):
    own = assemble(rules=RuleText('override define wording_possessive(m) = "\'"'))
    assert linked(own, "[James] lost [his] hat.").resolved_text() == "James lost James' hat."


def test_a_document_is_rewritten_after_pickling_but_not_after_jsonl(story):
    assert pickle.loads(pickle.dumps(story)).resolved_text() == story.resolved_text()
    (read,) = read_documents(render(story, "jsonl"), "story.jsonl")
    with pytest.raises(HybridcorefError, match="files do not store"):
        read.resolved_text()


@pytest.mark.parametrize("options", [{"replace": "verbs"}, {"min_confidence": 80}])
def test_bad_options(story, options):
    with pytest.raises(HybridcorefError, match=r"verbs|from 0 to 1"):
        story.resolved_text(**options)
