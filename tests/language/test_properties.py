"""Compiled rules against the plain interpreter, on random rules and random parses.

Set RULE_SEEDS=20 to try twenty times as many.
"""

import json
import os
from contextlib import suppress
from itertools import combinations, groupby

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from language.interpreter import Thing
from language.random_rules import FORMS, MARKABLES, PAIR, Writer, random_parse

from hybridcoref.document import Document
from hybridcoref.language import storage, types
from hybridcoref.language.compiler import RuleText, compile_expression, compile_rules
from hybridcoref.language.diagnostics import RuleError
from hybridcoref.language.engine import frame, operations, pairs
from hybridcoref.language.engine.classes import match_classes
from hybridcoref.language.engine.pairs import Search
from hybridcoref.language.syntax import keywords, parser
from hybridcoref.resolution import together
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.hard_rules import link_choices

SCALE = int(os.environ.get("RULE_SEEDS", "1"))


@pytest.fixture(params=["usual limits", "tiny limits"])
def writers(request, monkeypatch):
    """With tiny limits, a few words are split into blocks as a book is."""
    tiny = request.param == "tiny limits"
    if tiny:
        monkeypatch.setattr(pairs, "BLOCK", 3)
        monkeypatch.setattr(operations, "EXPANSION", 12)
        monkeypatch.setattr(frame, "SHORT_TEXT", 0)
        monkeypatch.setattr("hybridcoref.language.values.MANY_ITEMS", 0)
    return lambda count: map(Writer, range(tiny, 2 * count * SCALE, 2))


def all_pairs(case):
    return [(later, earlier) for later in range(case.size) for earlier in range(later)]


def values_of(text, case, interpreter):
    tree = parser().parse(text, "expression")
    return {pair: interpreter.of_pair(tree, *pair) for pair in all_pairs(case)}


def matches_of(text, case, interpreter):
    return [pair for pair, value in values_of(text, case, interpreter).items() if value]


def plain(value):
    if isinstance(value, list):
        return tuple(map(plain, value))
    return value.index if isinstance(value, Thing) else value


def components(edges):
    return sorted(map(sorted, nx.connected_components(nx.Graph(list(edges)))))


def test_expressions_mean_what_the_interpreter_says(writers):
    for writer in writers(30):
        case, interpreter = writer.case("", sentences=2)
        rows = case.engine.pairs(*np.array(all_pairs(case), np.intp).reshape(-1, 2).T)
        for type_ in ["truth", "truth", *writer.random.sample(list(FORMS), 3)]:
            text = writer.expression(type_, PAIR, writer.random.randint(1, 3))
            expected = list(map(plain, values_of(text, case, interpreter).values()))
            found = rows.decoded(compile_expression(text, case.program))
            assert found == expected, f"{writer.text}\n{text}"


def test_searches_and_classes_find_what_brute_force_does(writers):
    for writer in writers(30):
        case, interpreter = writer.case("", sentences=4)
        mentions = np.array([m for m in range(case.size) if writer.random.random() < 0.9], np.intp)
        for text in [writer.condition() for _ in range(3)]:
            condition, why = compile_expression(text, case.program), f"{writer.text}\n{text}"
            expected = [p for p in matches_of(text, case, interpreter) if set(p) <= {*mentions}]
            search = Search(case.engine, condition, mentions, mentions)
            assert list(search.all().rows()) == expected, why
            for limit in (1, 2):
                runs = (list(run)[-limit:] for _, run in groupby(expected, lambda pair: pair[0]))
                assert list(search.nearest(limit).rows()) == [p for r in runs for p in r], why
            if not (classes := match_classes(case.engine, condition, mentions)):
                assert not expected, why
                continue
            members = [(a, b) for x, y in classes.members() for a in x for b in y if b < a]
            assert sorted(members) == expected, why
            spanning = {pair for part in classes.spanning_pairs() for pair in part.rows()}
            assert spanning <= set(expected) and components(spanning) == components(expected), why


def test_best_ranks_then_filters(writers):
    for writer in writers(15):
        key, keep = writer.expression("number", PAIR, 1), writer.random.choice(["", 1, 2])
        among, when = writer.condition(depth=0), writer.expression("truth", PAIR, 1)
        case, interpreter = writer.case(f"link r best {keep} by {key} among {among} when {when}")
        keys, passes = (values_of(text, case, interpreter) for text in (key, when))
        ranked = [pair for pair in matches_of(among, case, interpreter) if keys[pair] is not None]
        ranked.sort(key=lambda pair: (pair[0], -keys[pair], -pair[1]))
        tops = (list(run)[: keep or None] for _, run in groupby(ranked, lambda pair: pair[0]))
        rule, unsettled = case.program.of_kind("link")[0], np.zeros(case.size, bool)
        choices = link_choices(rule, case.engine, np.arange(case.size), unsettled)
        found = [pair for part in choices for pair in part.rows()]
        assert found == [pair for top in tops for pair in top if passes[pair]], writer.text


def test_chains_hold_no_forbidden_pair_and_all_that_may_join(writers):
    for writer in writers(25):
        rules = {kind: writer.condition(depth=0) for kind in ("forbid", "join", "link")}
        case, interpreter = writer.case("\n".join(f"{k} r when {c}" for k, c in rules.items()), 4)
        forbidden, joined, linked = (set(matches_of(c, case, interpreter)) for c in rules.values())
        owners = case.chains.owners

        def clash(*mentions, owners=owners, forbidden=forbidden):
            members = [
                m for m, owner in enumerate(owners) if owner in {owners[n] for n in mentions}
            ]
            return any((later, earlier) in forbidden for earlier, later in combinations(members, 2))

        assert not any(map(clash, range(case.size))), writer.text
        assert all(owners[a] == owners[b] or clash(a, b) for a, b in joined), writer.text
        assert all(case.settled[a] or clash(a, b) for a, b in linked), writer.text
        assert {(max(edge), min(edge)) for edge in case.chains.graph.edges} <= joined | linked


# An unknown word and a string lie in no text, but what they read of `all_words` is the row's.
WHOLE_TEXT = """
define size(w) = count(all_words) + count(w.children).otherwise(0)
feature unknown_word = anaphor.head.parent.size
feature unknown_item = sum(w.size for w in [anaphor.head.parent, antecedent.head.next])
feature string_item = count(s for s in pets if any(w.lower == s for w in all_words))
feature shown = (anaphor, anaphor.head.next, antecedent.head.phrase, last(all_mentions))
consider near nearest 2
"""


def test_texts_that_are_run_together_stay_apart(writers):
    def values(case):
        rows = case.engine.pairs(*case.candidates)
        return list(zip(*map(rows.decoded, case.program.features.values()), strict=True))

    for writer in writers(20):
        rules = [f"{k} r when {writer.condition(depth=0)}" for k in ("forbid", "join", "link")]
        for type_ in (types.NUMBER, types.STRING):
            rules.append(f"feature {type_} = {writer.expression(type_, PAIR, 3)}")
        program = writer.case("\n".join(rules) + WHOLE_TEXT)[0].program
        parses = [random_parse(writer.random, writer.random.randint(0, 3)) for _ in range(4)]
        group = [(Document(found.text), found) for found in parses]
        alone, whole = [Case(program, *t) for t in group], Case(program, *together.joined(group))
        assert list(together.apart(whole.result(), group)) == [c.result() for c in alone]
        assert values(whole) == [row for case in alone for row in values(case)], writer.text


def test_stored_features_come_back_the_same():
    for writer in map(Writer, range(15 * SCALE)):
        kinds = ("truth", "number", "string")
        case, _ = writer.case(
            "\n".join(f"feature {k} = {writer.expression(k, PAIR, 3)}" for k in kinds)
        )
        stored = json.loads(json.dumps(storage.to_json(case.program.features)))
        assert storage.from_json(stored) == case.program.features


class CarelessWriter(Writer):
    def expression(self, type_, scope, depth):
        if not hasattr(self, "text") or self.random.random() > 0.15:
            return super().expression(type_, scope, depth)
        odd = ["unknown", "pets", "(1, unknown)", "[unknown]", "[(1, 2)]", "lower", "anaphor.sort"]
        other = super().expression(self.random.choice(list(FORMS)), scope, depth - 1)
        return self.random.choice([other, other, *odd])


def test_whatever_passes_the_type_checker_runs():
    passed = 0
    for writer in map(CarelessWriter, range(5 * SCALE)):
        case, _ = writer.case("")
        for type_ in list(FORMS) * 4:
            with suppress(RuleError):
                expression = compile_expression(writer.expression(type_, PAIR, 1), case.program)
                case.engine.pairs(np.array([1, -1]), np.array([0, 0])).decoded(expression)
                passed += 1
    assert passed > 100


PIECES = [*sorted(keywords()), *"()[],.=<+-*/#'\\\n", "\n ", '"', '"a"', "1", "x", "==", "é", "\0"]
PIECES += ["anaphor", "mention", "word", "text", "head", "any", "least", "pets", "sort"]


def compiles_or_is_refused(text):
    try:
        compile_rules([RuleText(text)])
    except RuleError as error:
        assert str(error).startswith("<rules>:")


@given(
    st.lists(st.sampled_from(PIECES)).map(" ".join) | st.binary().map(lambda b: b.decode("latin-1"))
)
def test_any_text_gives_a_program_or_a_rule_error(text):
    compiles_or_is_refused(text)


def test_so_does_a_sound_file_with_a_few_slips():
    for writer in map(Writer, range(60 * SCALE)):
        rule = f"link r best 2 by 1 when {writer.expression('truth', PAIR, 2)}"
        words = "\n".join([MARKABLES, *writer.statements, rule]).replace(".", " . ").split(" ")
        for _ in range(3):
            words[writer.random.randrange(len(words))] = writer.random.choice(PIECES + words)
        compiles_or_is_refused(" ".join(words))
