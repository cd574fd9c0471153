"""Each kind of mistake is reported once, at its place, with what to do."""

import json

import pytest
from language.toy import mistakes, profile_in, program, write

from hybridcoref.language.engine.costs import slow_rules


@pytest.mark.parametrize(
    ("rules", "place", "message"),
    [
        ('link a when anaphor.txet == "x"', "1:21", "did you mean text?"),
        ('link a when anafor.text == "x"', "1:13", "did you mean anaphor?"),
        ("link a when True", "1:13", "did you mean true?"),
        ('link a when anaphor.lemma == "x"', "1:21", "did you mean .head.lemma?"),
        ('link a when anaphor.text = "x"', "1:26", "to compare, write =="),
        ("link a when true && true", "1:18", "write and"),
        ("link a when anaphor.text == “x”", "1:29", "straight double quotes"),
        ("list l = 'a', 'b'", "1:10", "straight double quotes"),
        ('link a when anaphor.text == "x', "1:29", "no closing quote"),
        ("link a when (true", "1:18", "stops too soon"),
        ("link a wen true", "1:8", "did you mean when?"),
        ("link big-blue when true", "1:9", "joined by _"),
        ('link a when anaphor.text in ("a", "b")', "1:13", "square brackets"),
        ('link a when anaphor.head == "it"', "1:26", "its .text or .lower?"),
        ("link a when anaphor.text == plural", "1:29", 'in quotes: "plural"'),
        ("lnik a when true", "1:1", "did you mean link?"),
        ("define a = 1\nelse 2", "2:1", "must be indented"),
        ("define a = 1\n  define b = 1", "2:3", "remove the indentation"),
        ("list l = New York", "1:14", "a phrase goes in double quotes"),
        ("link a when anaphor.text", "1:21", "expected a truth value, but this is a string"),
        ("link a when anaphor.text == 1", "1:26", "one type, not a string and a number"),
        ("link a when anaphor.text == unknown", "1:26", "ask with known(...)"),
        ('link a when anaphor in ["x"]', "1:13", "did you mean its .text"),
        ("link a when (1, 2) == (1, 2, 3)", "1:20", "a tuple of 2 parts"),
        ('link a when if true then true else "x"', "1:13", "then and else must be of one type"),
        ("link a when any(true for w in 3)", "1:17", "for needs a collection"),
        ("define a = least(w for w in all_words)", "1:12", "least needs an order"),
        ('link a when pair("x")', "1:13", "takes 2, not 1, arguments"),
        ("link a when pair(1, 2)", "1:13", "pair cannot take (number, number)"),
        ("link a when mention.index > 1", "1:13", "speaks of anaphor and antecedent"),
        ("define d = anaphor.index\nskip a when d > 1", "2:6", "which a skip lacks"),
        ("feature a = mention == anaphor", "1:9", "either mention, or anaphor and antecedent"),
        ("feature a = mention.head", "1:13", "not a word"),
        ("markable a when exists(all_mentions)", "1:10", "there are none before it has run"),
        ("forbid a when exists(anaphor.chain)", "1:8", "only feature and prefer may"),
        ("link a", "1:6", "needs a condition"),
        ("prefer a when true", "1:8", "needs a number"),
        (f"prefer a by {'9' * 400} when true", "1:10", "expected a number from"),
        (f"define a = {'9' * 400}", "1:12", "too large"),
        ("consider a nearest 0", "1:20", "a whole number"),
        ("consider a nearest 1 nearest 2", "1:22", "already has its nearest"),
        ("skip a when true\nskip a when true", "2:6", "already stands at <rules>:1:6"),
        ("define a = 1\ndefine a = 2", "2:8", "use override define"),
        ("override define pari(a, b) = true", "1:17", "did you mean pair?"),
        ("override define pair(a) = true", "1:17", "as many arguments"),
        ("list words = a\nextend list wrods = b", "2:13", "did you mean words?"),
        ("disable thnig", "1:9", "did you mean thing?"),
        ("define a(m) = b(m)\ndefine b(m) = a(m)", "2:15", "recursive: a -> b -> a"),
        ("define unused(m) = m.txet", "1:22", "did you mean text?"),
        ('include "english/tre.rules"', "1:9", "did you mean english/tree.rules?"),
        (f'include "{"x" * 5000}.rules"', "1:9", "there is no file"),
        ("list l learn mention.index for anaphors", "1:14", "strings or tuples"),
        ("list l learn mention.text for links", "1:31", "learned for anaphors or"),
    ],
    ids=lambda value: value[:30],
)
def test_mistake(rules, place, message):
    (found,) = mistakes(rules)
    assert found.startswith(f"{place}: ") and message in found


def test_a_statement_with_bad_syntax_is_not_blamed_on_its_users():
    rules = "define a(m) = m.text = 1\nlist l = a b\nextend list l = c\nskip s when\ndisable s\n"
    found = mistakes(rules + "skip t when mention.a and mention.text in l")
    assert [mistake[0] for mistake in found] == ["1", "2", "4"]


def test_a_define_that_the_program_reads_is_checked():
    assert "must give a string" in mistakes(profile="define name(m) = 1")[0]
    assert ".chain" in mistakes(profile="define informativeness(m) = count(m.chain)")[0]


def test_check_reports_all_mistakes_in_one_go(run, tmp_path):
    files = {
        "a.rules": 'include "b.rules"\nlink a when anaphor.txet == "x"\nskip s when 1 = 2\n',
        "b.rules": 'define loop(m) = m.loop\ninclude "a.rules"\n',
    }
    write(tmp_path, files)
    arguments = "check", tmp_path / "a.rules", "--profile", profile_in(tmp_path)
    outcome = run(*arguments)
    assert outcome.status == 1
    assert (
        f"{tmp_path}/a.rules:2:21: error: unknown attribute txet; did you mean text?\n"
        '    link a when anaphor.txet == "x"\n'
        "                        ^\n"
    ) in outcome.out
    assert "b.rules:1:20: error: a define cannot be recursive: loop -> loop" in outcome.out
    assert "b.rules:2:9: error: these includes form a cycle: a.rules -> b.rules" in outcome.out
    assert outcome.out.endswith("4 errors, 0 warnings\n")
    report = json.loads(run(*arguments, "--json").out)
    assert [found["line"] for found in report["diagnostics"]] == [2, 3, 1, 2]


def test_check_exits_0_for_a_warning_and_2_for_no_rule_file(run, tmp_path):
    write(tmp_path, {"a.rules": "define length(m) = 1", "binary.rules": "\0"})
    profile = "--profile", profile_in(tmp_path)
    outcome = run("check", tmp_path / "a.rules", *profile)
    assert outcome.status == 0 and "hides the primitive length" in outcome.out
    for name in ("missing.rules", "binary.rules"):
        outcome = run("check", tmp_path / name, *profile)
        assert outcome.status == 2 and name in outcome.err


@pytest.mark.parametrize(
    ("condition", "warning"),
    [
        ('mention.size == "huge"', 'never "huge"; it is one of "big", "small"'),
        ('mention.size in ["big", "tiny"]', 'never "tiny"'),
        ('mention.head.dep != "obj"', "did you mean dobj?"),
        ('mention.head.lower == "It"', "is in lower case"),
        ('mention.size == "big" and mention.head.pos == "NOUN" and mention.text == "It"', ""),
    ],
)
def test_a_string_that_can_never_occur_gets_a_warning(condition, warning):
    size = 'define size(m) = if m.text.length > 9 then "big" else "small"'
    found = [d.message for d in program(f"{size}\nskip s when {condition}").warnings]
    assert len(found) == bool(warning) and all(warning in message for message in found)


@pytest.mark.parametrize(
    ("rule", "slow"),
    [
        ('link r when pair("a", "b")', False),
        ("join r when anaphor.text == antecedent.text", False),
        ("forbid r when anaphor.head.tag != antecedent.head.tag", False),
        ("forbid r when dominates(antecedent.head.phrase, anaphor.head.phrase)", False),
        ("consider r when anaphor.sentence - antecedent.sentence <= 3", False),
        ("consider r nearest 3", False),
        ("consider r", True),
        ("consider r when anaphor.sentence - antecedent.sentence > 3", True),
        ("forbid r when anaphor.sentence - antecedent.sentence > 3", True),
        ("link r when edit_distance(anaphor.text, antecedent.text) < 2", True),
        ("link r best by antecedent.text.length", True),
        ("skip r when any(m.text != mention.text for m in mention.earlier)", True),
        ("skip r when exists(m for m in mention.earlier if m.text == mention.text)", False),
    ],
)
def test_a_rule_that_is_slow_on_a_book_gets_a_warning(rule, slow):
    assert len(list(slow_rules(program(rule).rules))) == slow
