"""Rules that a script generated, or that a stranger sent."""

import re
from pathlib import Path

import pytest
from language.toy import chains, mistakes, profile_in, resolved, values, write

from hybridcoref import limits
from hybridcoref.language.engine.pairs import Search

MANY = range(5000)


def doubling(parameters, first, step, times=40):
    """Defines of which each uses the one before it twice."""
    steps = (f"define d{n + 1}({parameters}) = {step.format(f'd{n}')}" for n in range(times))
    return "\n".join([f"define d0({parameters}) = {first}", *steps, ""])


def test_thousands_of_alternatives():
    options = " or ".join(f'anaphor.text == "n{n}"' for n in MANY)
    assert chains("a b n4999", f"link r when {options}") == ["b n4999"]


def test_thousands_of_else_ifs_stop_at_the_first_that_is_not_false():
    steps = [f"if x == {n} then {n}" for n in MANY]
    steps[100] = "if x == 100 or x == 200 and unknown then 100"
    rules = f"define f(x) = {' else '.join(steps)} else -1"
    found = values("f(mention.index * 100)", "a " * 51, rules)
    assert found == [0, 100, None, *range(300, 5000, 100), -1]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (f"skip s when {'not ' * 5000}true", "nested more than"),
        (f"skip s when known(mention{'.next' * 5000})", "nested more than"),
        (doubling("m", "m", "{}(m.next)", 500) + "skip s when known(mention.d500)", "nested"),
        (
            f"feature f for {', '.join(f'{x} in [1, 2, 3, 4]' for x in 'abcdefghijkl')} = 1",
            "family",
        ),
        (f"skip s when {'any(' * 30}true{' for x in [1, 2, 3])' * 30}", "for inside for"),
        ("junk\n" * 100_000, "the rest is not read"),
    ],
    ids=["not", "attributes", "defines", "family", "loops", "junk"],
)
def test_past_a_limit(rules, message):
    assert message in mistakes(rules)[-1]


def test_defines_that_multiply_are_refused_once(monkeypatch):
    monkeypatch.setattr(limits, "EXPRESSIONS", 3000)
    rules = (
        doubling("x", "x", "{0}(x + 1) + {0}(x * 2)") + "skip s when d40(1) > 0\nskip t when true"
    )
    assert mistakes(rules) == ["42:6: the rules expand to more than 3,000 expressions"]


def test_defines_that_share_their_parts_cost_only_those():
    sums = doubling("a, b", "a.index - b.index", "{0}(a, b) + {0}(a, b)")
    assert chains("a b", sums + "link r when d40(anaphor, antecedent) > 1") == ["a b"]
    tuples = doubling("a, b", "a.index", "({0}(a, b), {0}(a, b))")
    assert chains("a b", tuples + "link r when d40(anaphor, 1) == d40(antecedent, 1)") == []


@pytest.mark.parametrize(
    "step", ["{0}(m) + {0}(m)", "spaced([{0}(m), {0}(m)])", "({0}(m), {0}(m))"]
)
def test_strings_cannot_fill_memory(step):
    (value,) = values("mention.d35", "a", doubling("m", "m.text", step, 35))
    assert value is None or len(value) <= limits.BUILT_STRING


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("link r when count(anaphor.others) == 1", ["a b"]),
        ("link r when anaphor.text in antecedent.others", ["c a"]),
        ('join r when antecedent.text in anaphor.others and anaphor.text == "c"', ["a b c"]),
    ],
)
def test_collections_too_large_to_build_at_once(rule, expected, monkeypatch):
    monkeypatch.setattr("hybridcoref.language.engine.operations.EXPANSION", 1)
    others = "define others(m) = [o.text for o in m.earlier if o.text != m.text]\n"
    assert chains("a b c a", others + rule) == expected


def test_a_pattern_does_not_backtrack():
    assert values(f'mention.text.like("{"*a" * 40}b")', "a" * 2000) == [False]


def test_a_strangers_rules_print_no_other_file(run, tmp_path):
    files = {
        "secret.txt": "hunter2 swordfish\n",
        "include.rules": 'include "secret.txt"\nuse "link.rules"',
        "list.rules": 'list l from "secret.txt"\n'
        'feature f = first(l)\n    gives "" for "(S (NN [a]) (NN [b]))"',
        "loop.rules": 'list l = a\nextend list l from "secret.txt"\n'
        'feature f = spaced(s for s in l)\n    gives "" for "(S (NN [a]) (NN [b]))"',
    }
    write(tmp_path, files)
    (tmp_path / "link.rules").symlink_to("secret.txt")
    for name in ("include", "list", "loop", "link"):
        outcome = run("test", tmp_path / f"{name}.rules", "--profile", profile_in(tmp_path))
        assert outcome.status and "hunter2" not in outcome.out + outcome.err
    write(tmp_path, {"list.rules": 'list l from "secret.txt"'})
    assert values("l", "a", "", tmp_path / "list.rules") == [None]


@pytest.mark.parametrize("kind", ["link", "forbid", "join"])
@pytest.mark.parametrize(
    "condition",
    ['pair("a", "b")', 'pair("a", "a") or pair("b", "b")', "anaphor.text == antecedent.text"],
)
def test_a_rule_on_names_looks_at_few_pairs(kind, condition, monkeypatch):
    looked, tried = [], Search._tried

    def counted(search, rows, bag, test):
        looked.append(bag.counts.sum())
        return tried(search, rows, bag, test)

    monkeypatch.setattr(Search, "_tried", counted)
    case = resolved(" | ".join(["a b c"] * 200), "", f"{kind} r when {condition}")
    assert 0 < sum(looked) <= case.size


def test_the_docs_state_the_limits_as_they_are():
    page = (Path(__file__).parents[2] / "docs" / "performance.md").read_text("utf-8")
    stated = dict(re.findall(r"\| `([A-Z_]+)` \| ([\d,]+) \|", page))
    assert "NESTING" in stated and stated == {n: f"{getattr(limits, n):,}" for n in stated}
