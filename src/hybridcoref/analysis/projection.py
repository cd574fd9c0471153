"""Which phrases a word heads, told from its category and the roles of its dependents.

A role is a ClearNLP relation, or one of the finer ones below. Phrases grow outwards from the head,
so each is a label and the number of dependents that it covers on each side.
"""

from collections.abc import Set
from functools import lru_cache
from itertools import takewhile

from hybridcoref.analysis.tagset import SUBJECTS

Roles = tuple[str, ...]  # nearest to the head first
Layer = tuple[str, int, int]

OPENER, CLOSER = "opener", "closer"  # a bracket or a quotation mark
CONJOINED_CLAUSE = "conjoined clause"  # a conjunct with a subject of its own
WH_PHRASE = "wh-phrase"  # fronted, and not the subject

_PUNCTUATION = {"punct", OPENER, CLOSER}
_AUXILIARIES = {"aux", "auxpass"}
_INTRODUCERS = {"mark", WH_PHRASE}
_COORDINATION = {"cc", "conj", "preconj", CONJOINED_CLAUSE}
_OUTSIDE = SUBJECTS | _COORDINATION | {"mark"}
_POST_MODIFIERS = {"prep", "relcl", "acl", "appos", "advcl", "parataxis"}
# What stands to the right of the head in its lowest phrase. All else there is an adjunct.
_COMPLEMENTS = {
    "VP": {"dobj", "dative", "attr", "acomp", "oprd", "ccomp", "xcomp", "prt"},
    "NP": {"case", "nummod", "compound", "nmod", "quantmod"},
    "NML": {"case", "nummod", "compound", "nmod", "quantmod"},
    "PP": {"pobj", "pcomp", "prep", "amod"},
    "ADJP": {"prep", "xcomp", "ccomp", "advmod"},
    "ADVP": {"prep", "advmod", "pobj", "pcomp"},
}


@lru_cache(maxsize=8192)
def project(category: str, relation: str, left: Roles, right: Roles) -> tuple[Layer, ...]:
    """The phrases of a word from the lowest up. The dependents left over go to its own head."""
    stack = _Stack(left, right)
    _add_core(stack, category)
    if relation == "conj" and category != "VP" and SUBJECTS.isdisjoint(left):
        # ClearNLP hangs each conjunct on the one before. Passing them up makes one flat list.
        stack.wrap(category, left=_reach(left, set(left) - _PUNCTUATION))
        return tuple(stack.layers)
    _add_coordination(stack, category)
    has_subject = not SUBJECTS.isdisjoint(left + right)
    if has_subject or (category == "VP" and relation != "conj"):
        _add_clause(stack, relation)
    else:
        stack.wrap(category, stack.all_left(), stack.all_right())
        if relation == "ROOT":
            stack.wrap("FRAG", len(left), len(right))
    return tuple(stack.layers)


class _Stack:
    def __init__(self, left: Roles, right: Roles) -> None:
        self.left, self.right = left, right
        self.taken_left = self.taken_right = 0
        self.layers: list[Layer] = []

    def wrap(self, label: str, left: int = 0, right: int = 0, always: bool = False) -> None:
        """Add a phrase that reaches so far on each side, unless it would cover nothing new."""
        left, right = max(left, self.taken_left), max(right, self.taken_right)
        if always or (left, right) != (self.taken_left, self.taken_right):
            new = self.left[self.taken_left : left] + self.right[self.taken_right : right]
            unclosed = new.count(OPENER) - new.count(CLOSER)
            self.taken_left = left + (unclosed < 0 and self.left[left : left + 1] == (OPENER,))
            self.taken_right = right + (unclosed > 0 and self.right[right : right + 1] == (CLOSER,))
            self.layers.append((label, self.taken_left, self.taken_right))

    def all_left(self) -> int:
        return _reach(self.left, set(self.left) - _PUNCTUATION)

    def all_right(self) -> int:
        return _reach(self.right, set(self.right) - _PUNCTUATION)


def _reach(roles: Roles, wanted: Set[str], barriers: Set[str] = frozenset()) -> int:
    """How many dependents it takes to cover every wanted one before the first barrier."""
    return max(_places(roles, wanted, barriers), default=0)


def _places(roles: Roles, wanted: Set[str], barriers: Set[str]) -> list[int]:
    inside = takewhile(lambda role: role not in barriers, roles)
    return [place for place, role in enumerate(inside, 1) if role in wanted]


def _add_core(stack: _Stack, category: str) -> None:
    """The head with its complements, then a phrase for each adjunct and for each auxiliary."""
    left, right = stack.left, stack.right
    premodifiers = set() if category == "VP" else set(left) - _PUNCTUATION
    barriers = _OUTSIDE | _POST_MODIFIERS if category in ("NP", "NML") else _OUTSIDE
    complements = _reach(right, _COMPLEMENTS[category], barriers)
    stack.wrap(category, _reach(left, premodifiers, _OUTSIDE), complements, always=True)
    for place in _places(right, set(right) - _PUNCTUATION, _OUTSIDE):
        stack.wrap(category, right=place)
    for place in _places(left, _AUXILIARIES, _OUTSIDE):
        stack.wrap("VP", left=place)


def _add_coordination(stack: _Stack, category: str) -> None:
    """The conjuncts, then the adjuncts that they share."""
    barriers = SUBJECTS | {CONJOINED_CLAUSE}
    if conjuncts := _reach(stack.right, {"conj"}, barriers):
        stack.wrap(category, _reach(stack.left, {"preconj"}, barriers), conjuncts)
    for place in _places(stack.right, set(stack.right) - _PUNCTUATION - _COORDINATION, barriers):
        stack.wrap(category, right=place)


def _add_clause(stack: _Stack, relation: str) -> None:
    left, right = stack.left, stack.right
    is_root = relation == "ROOT"
    all_left, all_right = (
        (len(left), len(right)) if is_root else (stack.all_left(), stack.all_right())
    )
    introduced = not is_root and (relation == "relcl" or not _INTRODUCERS.isdisjoint(left))
    own_left, own_right = all_left, all_right
    if introduced:
        own_left = max(_reach(left, set(left) - _PUNCTUATION, _INTRODUCERS), _reach(left, SUBJECTS))
    if CONJOINED_CLAUSE in right:
        own_right = _reach(right, set(right) - _PUNCTUATION - _COORDINATION, {CONJOINED_CLAUSE})
    stack.wrap("S", own_left, own_right, always=True)
    stack.wrap("S", right=all_right)
    if introduced:
        stack.wrap("SBAR", left=all_left, always=True)
