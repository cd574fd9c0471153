"""Which found mention stands for which mention of the key."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

from hybridcoref.corpora.chains import pieces_of
from hybridcoref.document import Mention, Span
from hybridcoref.evaluation.assignment import Pair, best_pairing

Rule = Callable[[Mention, Mention], bool]  # whether a key mention accepts a found one

_ARTICLE = re.compile(r"(?:the|an?)\s+(?=\S)", re.I)


def covers_minimum(key: Mention, found: Mention) -> bool:
    """MUC's rule: the found mention holds a MIN and stays inside the key's, but for an article."""
    least = [[span] for span in key.minimal] or [[key.head] if key.head else _without_article(key)]
    return _within(_without_article(found), pieces_of(key)) and any(
        _within(spans, pieces_of(found)) for spans in least
    )


def has_same_head(key: Mention, found: Mention) -> bool:
    """CorefUD's rule. A side that states no head is judged by whether it holds the other's."""
    if key.head and found.head:
        return key.head == found.head
    if found.head:
        return _within([found.head], key.minimal or pieces_of(key))
    return covers_minimum(key, found)


def has_compatible_head(key: Mention, found: Mention) -> bool:
    """Each holds the other's head. Treebanks disagree on which word of a name that is."""
    cores = [key.head] if key.head else key.minimal
    holds_core = not cores or any(_shared([core], pieces_of(found)) for core in cores)
    return holds_core and found.head is not None and _within([found.head], pieces_of(key))


def _states_same_head(key: Mention, found: Mention) -> bool:
    return key.head is not None and key.head == found.head


def _covers_stated_minimum(key: Mention, found: Mention) -> bool:
    return bool(key.minimal) and covers_minimum(key, found)


MATCHINGS: dict[str, tuple[Rule, ...]] = {
    "exact": (),
    "head": (has_same_head,),
    "min": (covers_minimum,),
}
LENIENT = (_covers_stated_minimum, _states_same_head, has_compatible_head)


def align(key_mentions: Iterable[Mention], found_mentions: Iterable[Mention]) -> dict[int, int]:
    """For each found mention that stands for a key mention, its index to that one's index.

    One to one and lenient: the same span first, then by MIN, then by head. Where several fit, the
    best overlap wins. A key mention with neither MIN nor head takes one whose head it holds.
    """
    return match(list(key_mentions), list(found_mentions), LENIENT)


def match(
    keys: Sequence[Mention], found: Sequence[Mention], rules: Iterable[Rule]
) -> dict[int, int]:
    """Equal spans match. Each rule in turn then pairs what is left."""
    by_pieces = {pieces_of(keys[k]): k for k in reversed(range(len(keys)))}
    matched = {
        f: k for f, m in enumerate(found) if (k := by_pieces.pop(pieces_of(m), None)) is not None
    }
    for rule in rules:
        taken = set(matched.values())
        free_keys = {k: keys[k] for k in by_pieces.values() if k not in taken}
        free_found = {f: mention for f, mention in enumerate(found) if f not in matched}
        weights = {
            (k, f): _likeness(keys[k], found[f])
            for k, f in _overlapping(free_keys, free_found)
            if rule(keys[k], found[f])
        }
        matched |= {f: k for k, f in best_pairing(weights)}
    return matched


def _overlapping(keys: dict[int, Mention], found: dict[int, Mention]) -> Iterator[Pair]:
    yield from _starting_inside(keys, found, bisect_left)
    yield from ((k, f) for f, k in _starting_inside(found, keys, bisect_right))


def _starting_inside(
    outer: dict[int, Mention], inner: dict[int, Mention], first: Callable[[list[int], int], int]
) -> Iterator[Pair]:
    order = sorted(inner, key=lambda index: inner[index].start)
    starts = [inner[index].start for index in order]
    for index, mention in outer.items():
        for other in order[first(starts, mention.start) : bisect_left(starts, mention.end)]:
            yield index, other


def _likeness(key: Mention, found: Mention) -> float:
    one, other = pieces_of(key), pieces_of(found)
    shared = _shared(one, other)
    return shared / (sum(end - start for start, end in one + other) - shared)


def _shared(one: Sequence[Span], other: Sequence[Span]) -> int:
    return sum(max(0, min(a[1], b[1]) - max(a[0], b[0])) for a in one for b in other)


def _within(inner: Sequence[Span], outer: Sequence[Span]) -> bool:
    return all(any(a <= start and end <= b for a, b in outer) for start, end in inner)


def _without_article(mention: Mention) -> list[Span]:
    (start, end), *rest = pieces_of(mention)
    article = _ARTICLE.match(mention.text, 0, end - start)
    return [(start + (article.end() if article else 0), end), *rest]
