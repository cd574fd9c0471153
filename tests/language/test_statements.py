"""What expressions give, and how files name, borrow and change things."""

import pytest
from language.toy import chains, mistakes, profile_in, program, resolved, values, write

import hybridcoref
from hybridcoref.language.primitives import PRIMITIVES


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3 - -4 / 2", 9),
        ("8 - 2 - 1", 5),
        ("true or false and false", True),
        ("not 1 > 2 and false", False),
        ("1 / 0", None),
        ("unknown and false", False),
        ("unknown or true", True),
        ("not unknown", None),
        ("if unknown then 1 else 1", None),
        ("mention.head.parent.text", None),
        ("all(w.parent.text == w.text for w in all_words)", None),
        ("count(w.parent.text == w.text for w in all_words)", None),
        ("count(w for w in all_words if w.parent.text != w.text)", 0),
        ('greatest(s for s in ["a", "bb", "cc"] by s.length)', "bb"),
        ('concat(s.prefix(1) for s in "Big Blue".split)', "BB"),
        ('"say \\"a\n    b\\""', 'say "a b"'),
        ("(mention.text, 2, mention.previous.text)", "a|2|unknown"),
        ("(1, mention.previous.text) == (1, mention.previous.text)", None),
    ],
)
def test_expression(expression, value):
    assert values(expression) == [value]


def test_names_may_start_with_a_keyword():
    assert values("order + notes", "a", "define order = 1\ndefine notes() = 2") == [3]


def test_a_list_holds_words_and_phrases():
    rules = 'list l = from, \'s, "New York", # a city\n    U.S.,\n'
    assert values("[s for s in l]", "a", rules) == [("from", "'s", "New York", "U.S.")]


def test_a_list_file_may_be_saved_any_way(tmp_path):
    write(tmp_path, {"a.rules": 'list l from "l.txt"', "l.txt": "\ufeffa\r\n\r\n# b\r\n  c \r\n"})
    assert values("mention.text in l", "a b c", "", tmp_path / "a.rules") == [True, False, True]
    write(tmp_path, {"l.txt": "O’Brien"})
    assert values('"O\'Brien" in l', "a", "", tmp_path / "a.rules") == [True]


def test_rule_text_may_be_saved_any_way():
    assert values("one", "a", "", "\ufeffdefine one =\r\n\t1\rdefine two = 2\r\n") == [1]


def test_a_define_may_take_a_function():
    rules = "define twice(f, x) = f(f(x))\ndefine more(x) = x + 1"
    assert values("twice(more, 1) + twice(abs, -1)", "a", rules) == [4]


def test_a_family_has_a_feature_for_each_combination():
    case = resolved(
        "Ab", "feature f for g in [lower, upper], n in [1, 2] = g(mention.text).prefix(n)"
    )
    found = {name: case.mentions.decoded(value) for name, value in case.program.features.items()}
    assert found == {
        "f[lower,1]": ["a"],
        "f[lower,2]": ["ab"],
        "f[upper,1]": ["A"],
        "f[upper,2]": ["AB"],
    }


def test_a_feature_is_false_or_unknown_where_its_condition_fails():
    condition = 'when mention.text == "a"'
    case = resolved("a b", f"feature t = true {condition}\nfeature n = 3 {condition}")
    found = [case.mentions.decoded(value) for value in case.program.features.values()]
    assert found == [[True, False], [3, None]]


def test_markables_are_in_order_and_the_first_statement_keeps_a_span():
    rules = 'markable long from word to word.next.next when word.next.text == "and"\n'
    rules += (
        "markable again when word.index == 0\nmarkable outside from word.next to word when true"
    )
    found = values("(mention.text, mention.kind)", "a and b", rules)
    assert found == ["a and b|long", "a|thing", "b|thing"]


def test_include_prefers_a_neighbour_and_reads_each_file_once(tmp_path):
    files = {
        "main.rules": 'include "english/words.rules"\ninclude "english/other.rules"',
        "english/words.rules": 'join j when pair("b", "a")',
        "english/other.rules": 'include "words.rules"',
    }
    write(tmp_path, files)
    assert chains("a b", "", tmp_path / "main.rules") == ["a b"]
    assert values('"herself" in reflexives', "a", 'include "english/words.rules"') == [True]


def test_use_takes_names_but_no_rules_and_may_be_mutual(tmp_path):
    files = {
        "a.rules": 'use "b.rules"\ndefine one = 1\njoin a when pair(x, "a")',
        "b.rules": 'use "a.rules"\ndefine x = "b".prefix(one)\njoin b when pair("c", "a")',
    }
    write(tmp_path, files)
    assert chains("a b c", "", tmp_path / "a.rules") == ["a b"]
    assert chains("a b c", "", tmp_path / "a.rules", tmp_path / "b.rules") == ["a b c"]


LIKES = """list liked = b
define is_liked(m) = m.text in liked
join likes when anaphor.is_liked and antecedent.text == "a"
"""


@pytest.mark.parametrize(
    ("added", "expected", "warning"),
    [
        ("extend list liked = c", ["a b c"], ""),
        ('override define is_liked(x) = x.text == "c"', ["a c"], ""),
        ('override define is_liked(x) = is_liked(x) or x.text == "d"', ["a b d"], ""),
        ("disable likes", [], ""),
        ('disable likes\njoin likes when pair("d", "c")', ["c d"], ""),
        ('join likes when pair("d", "c")', ["a b", "c d"], "both apply"),
        ("list liked = c", ["a b"], "use extend list"),
        ("define is_liked(m) = true", ["a b"], "use override define"),
    ],
)
def test_an_added_file_changes_the_profile(added, expected, warning):
    assert chains("a b c d", LIKES, added) == expected
    found = [diagnostic.message for diagnostic in program(LIKES, added).warnings]
    assert [warning in message for message in found] == [True] * bool(warning)


def test_examples_pass_or_say_why_not(run, tmp_path):
    tree = "(S (NN {}) (NN {}))".format
    rules = f"""link same when anaphor.text == antecedent.text
    matches "{tree("[a]", "[a]")}"
    spares "{tree("[a]", "[b]")}"
    spares "{tree("[a]", "[a]")}"
    matches "{tree("[a]", "a")}"
    spares "(S (NN [a]) (VB [go]))"
feature size = mention.text.length
    gives 2 for "{tree("[ab]", "c")}"
    gives 2 for "{tree("ab", "[c]")}"
"""
    write(tmp_path, {"mine.rules": rules})
    outcome = run("test", tmp_path / "mine.rules", "--profile", profile_in(tmp_path))
    assert outcome.status == 1
    for expected in (
        "mine.rules:4:12: error: link same: it should not match, but is true",
        "mine.rules:5:13: error: link same: mark two mentions",
        "mine.rules:6:12: error: link same: [go] is not a markable",
        "mine.rules:9:17: error: feature size: it should give 2, but gives 1",
        "3 examples passed, 4 failed",
    ):
        assert expected in outcome.out


@pytest.fixture
def primitive():
    before = dict(PRIMITIVES)
    yield hybridcoref.primitive
    PRIMITIVES.clear()
    PRIMITIVES.update(before)


def test_a_users_primitive_sees_each_known_value_once(primitive):
    seen = []

    @primitive()
    def vowel_at(text: str, place: int) -> bool | None:
        seen.append(text)
        return text[place] in "aeiou" if place < len(text) else None

    found = values("mention.previous.text.vowel_at(1)", "ba ba ab x y")
    assert found == [None, True, True, False, None]
    assert sorted(seen) == ["ab", "ba", "x"]
    assert "vowel_at takes (string, number)" in mistakes("skip s when mention.vowel_at(1)")[0]


def test_a_users_primitive_may_be_batched_or_give_a_collection(primitive):
    @primitive("sizes", batched=True)
    def lengths(texts: list[str]) -> list[int]:
        return [len(text) for text in texts]

    @primitive()
    def halves(text: str) -> list[str]:
        return text.split("-")

    assert values("[h.sizes for h in mention.text.halves]", "a-bc d") == [(1, 2), (1,)]


def test_a_primitive_needs_usable_annotations(primitive):
    def of_bytes(text: bytes) -> str: ...

    def of_nothing() -> str: ...

    for function, cause in [
        (lambda text: text, "annotate"),
        (of_bytes, "takes and gives"),
        (of_nothing, "needs a parameter"),
    ]:
        with pytest.raises(TypeError, match=cause):
            primitive()(function)
