"""What each rule does to chains, and which wins."""

import pytest
from language.toy import chains, resolved

from hybridcoref.document import Mention

B_TO_A, C_TO_A, C_TO_B = 'pair("b", "a")', 'pair("c", "a")', 'pair("c", "b")'
SKIP_A = 'skip s when mention.text == "a"'
SCORED = "consider all nearest 9\n"


@pytest.mark.parametrize(
    ("profile", "user", "expected"),
    [
        ("link l when true", "", ["a b c"]),
        (f"link l when true unless {B_TO_A}", "", ["b c"]),
        ("link l when true unless unknown", "", ["a b c"]),
        ("link l when unknown", "", []),
        (f"link l when true when {C_TO_A}", "", ["a c"]),
        # The first link settles an anaphor, and a join does not.
        (f"link one when {C_TO_A}\nlink two when {C_TO_B}", "", ["a c"]),
        (f"link l when {C_TO_A}\njoin j when {C_TO_B}", "", ["a b c"]),
        (f"link l when {C_TO_B}", f"link mine when {C_TO_A}", ["a c"]),
        # A forbid holds through a third mention, wherever it stands in the file.
        (f"link l when true\nforbid f when {C_TO_A}", "", ["a b"]),
        (f"join j when true\nforbid f when {B_TO_A}", "", ["b c"]),
        (f"link l when anaphor.index == 2\nforbid f when {C_TO_B}", "", ["a c"]),
        (f"link one when {C_TO_B}\nlink two when {C_TO_A}\nforbid f when {C_TO_B}", "", ["a c"]),
        ("link l when true", f"forbid f when {C_TO_A}", ["a b"]),
        ("", f"link l when {B_TO_A}\nforbid f when {B_TO_A}", []),
        # The user's merge waives the profile's forbid, for that merge alone.
        (f"forbid f when {B_TO_A}", f"link mine when {B_TO_A}", ["a b"]),
        ("forbid f when true\nlink l when true", f"join mine when {B_TO_A}", ["a b"]),
        (f"forbid f when {C_TO_A}\nlink l when {C_TO_B}", f"link mine when {B_TO_A}", ["a b"]),
        # It also revives a markable that the profile skips, but not one that the user skips.
        (f"{SKIP_A}\nlink l when true", "", ["b c"]),
        (f"{SKIP_A}\nlink l when {C_TO_A}", f"link mine when {B_TO_A}", ["a b c"]),
        (SKIP_A, f"join mine when {B_TO_A}", ["a b"]),
        ("", f"{SKIP_A}\nlink mine when {B_TO_A}", []),
        # Then come reject, and the score with prefer.
        (SCORED, f"prefer p by 2 when {C_TO_A}", ["a c"]),
        ("", f"prefer p by 2 when {C_TO_A}", []),
        (f"{SCORED}prefer p by 2 when {C_TO_A}", "prefer q by -1.5 when true", []),
        (f"{SCORED}reject r when {C_TO_A}", f"prefer p by 9 when {C_TO_A}", []),
        (f"{SCORED}prefer p by 2 when true", f"reject r when {C_TO_A}", ["a b c"]),
        (f"link l when {C_TO_A}", f"reject r when {C_TO_A}", ["a c"]),
        (f"{SCORED}link l when {C_TO_A}", f"prefer p by 9 when {C_TO_B}", ["a c"]),
        (f"{SCORED}join j when {C_TO_A}", f"prefer p by 9 when {C_TO_B}", ["a b c"]),
        (f"{SCORED}forbid f when {C_TO_A}", "prefer p by 9 when true", ["a b"]),
        (f"consider c nearest 1\nprefer p by 2 when {C_TO_A}", "", []),
    ],
)
def test_order_of_force(profile, user, expected):
    assert chains("a b c", profile, user) == expected


def test_a_join_goes_round_forbidden_mentions():
    apart = "forbid f when anaphor.text != antecedent.text\njoin j when true"
    assert chains("x a y a z", apart) == ["a a"]


def test_a_link_looks_back_past_many_forbidden_matches():
    rules = 'link l when anaphor.text == "c"\nforbid f when pair("c", "b")'
    assert chains(f"a {'b ' * 300}c", rules) == ["a c"]


@pytest.mark.parametrize(
    ("best", "expected"),
    [
        ("best by antecedent.text.length", ["ccc z"]),
        ('best by antecedent.text.length when antecedent.text != "ccc"', ["bb z"]),
        ('best 1 by antecedent.text.length when antecedent.text != "ccc"', []),
        ('best 1 by antecedent.text.length among antecedent.text != "ccc"', ["bb z"]),
        ("best by 1", ["a z"]),
    ],
)
def test_best(best, expected):
    assert chains("bb ccc a z", f'link l {best} when anaphor.text == "z"') == expected


def test_a_long_chain_does_not_win_without_a_score():
    assert chains("a a a a a b", f'{SCORED}link l when pair("a", "a")') == ["a a a a a"]


@pytest.mark.parametrize(("linking", "expected"), [("best", "a c"), ("closest", "b c")])
def test_linking_strategies(linking, expected):
    rules = f"{SCORED}prefer p by 3 when {C_TO_A}\nprefer q by 2 when {C_TO_B}"
    assert chains("a b c", rules, linking=linking) == [expected]
    assert chains("a b c", rules, linking=linking, threshold=1.5) == ["a c"]


def test_chain_reads_a_first_pass_without_it():
    rules = f"{SCORED}prefer first by 2 when {B_TO_A}\n"
    rules += (
        "prefer second by 2 when count(antecedent.chain) == anaphor.index and anaphor.index > 1"
    )
    assert chains("a b c d", rules) == ["a b c"]


def test_each_link_keeps_its_reason_and_the_chain_its_representative():
    rules = f'{SCORED}link l when pair("bb", "a")\nprefer p by 1 when {C_TO_A}\n'
    rules += "define informativeness(m) = m.text.length"
    (chain,) = resolved("a bb c", rules, threshold=-0.5).result().chains
    assert [(link.reason, link.score) for link in chain.links] == [
        ("link l", None),
        ("scorer", 0.5),
    ]
    assert chain.representative.text == "bb"


def test_given_mentions_replace_markables_and_the_profiles_skips():
    given = [Mention(4, 5, "c"), Mention(0, 3, "a b")]
    assert chains("a b c", "skip s when true\nlink l when true", given=given) == ["a b c"]
    assert chains("a b c", "link l when true", "skip s when true", given=given) == []


@pytest.mark.parametrize("text", ["", "and", "a"])
def test_too_few_markables_give_no_chain(text):
    rules = "link l best 1 by 1\njoin j when true\nforbid f when true\nprefer p by 2 when true"
    assert chains(text, SCORED + rules) == []
