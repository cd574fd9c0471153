from itertools import permutations

import pytest

PEOPLE = list(permutations(["Anna", "Maria", "Clara", "Nora"], 2))[:8]
# The useful rule, what takes it away, and a text in which it matters.
LOSSES = {
    "link": ("", "disable same_name", "[{0}]1 met {1}. The dog bit [{0}]1."),
    "consider": ("", "disable near", "[{0}]1 met {1}. [She]1 smiled."),
    "prefer": (
        "prefer objects by 2 when anaphor.is_she and not antecedent.is_subject",
        "",
        "{0} met [{1}]1. [She]1 smiled.",
    ),
    "join": (
        'join nickname when anaphor.text == "the Millers" and antecedent.text == "Harlow"',
        "",
        "[Harlow]1 beat Ashby. {0} loves [the Millers]1.",
    ),
    "forbid": (
        'forbid omar when anaphor.is_she and antecedent.text == "Omar"',
        "",
        "Omar met [{0}]1. [She]1 smiled.",
    ),
    "skip": (
        'skip days when mention.text == "Monday"',
        "",
        "[{0}]1 came on Monday. We saw [{0}]1 on Monday.",
    ),
}


@pytest.mark.parametrize("kind", LOSSES)
def test_a_lost_rule_is_won_back(bench, corpus, kind):
    full, cut, text = LOSSES[kind]
    key = corpus(*(text.format(*people) for people in PEOPLE))
    suggested = bench("suggest", key, "--limit", "1", rules=cut).out
    best, least, mended = (
        bench("evaluate", key, "--json", rules=rules)["conll"]
        for rules in (full, cut, f"{cut}\n{suggested}")
    )
    assert mended - least > (best - least) / 2 > 0
    assert examples_passed(bench("test", "mine.rules").out) > 0


def examples_passed(summary):
    assert summary.endswith(" 0 failed\n")
    return int(summary.split()[0])


def test_a_rule_that_fits_only_the_mined_half_is_not_suggested(bench, corpus):
    halves = "{0} met [{1}]1. [She]1 smiled.", "[{0}]1 met {1}. [She]1 smiled."
    key = corpus(*(halves[n % 2].format(*people) for n, people in enumerate(PEOPLE)))
    found = bench("suggest", key, "--json")
    assert found["tried"] and not found["suggestions"]


def test_it_says_so_when_nothing_helps(bench, corpus):
    assert "No rule helps" in bench("suggest", corpus(*["[Anna]1 fell. [She]1 rose."] * 2)).out
    assert "two or more" in bench("suggest", corpus("[Anna]1 fell. [She]1 rose.")).err
