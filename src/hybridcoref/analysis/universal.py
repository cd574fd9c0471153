"""Universal Dependencies rewritten in the ClearNLP scheme, which the rules are written for.

UD makes content words the heads. ClearNLP makes a preposition head its object, a copula its
predicate, the last word of a name the others, and each conjunct the next.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import takewhile

from hybridcoref.analysis.tagset import COPULAS, NEGATIONS

_RENAMED = {
    "root": "ROOT", "obj": "dobj", "iobj": "dative", "nsubj:pass": "nsubjpass",
    "csubj:pass": "csubjpass", "aux:pass": "auxpass", "nmod:poss": "poss", "acl:relcl": "relcl",
    "advcl:relcl": "advcl", "compound:prt": "prt", "det:predet": "predet", "cc:preconj": "preconj",
    "obl": "npadvmod", "nmod:tmod": "npadvmod", "nmod:npmod": "npadvmod", "nmod:desc": "compound",
    "nmod:unmarked": "npadvmod", "vocative": "npadvmod", "discourse": "intj", "flat": "compound",
    "cop": "aux", "fixed": "dep", "goeswith": "dep", "list": "dep", "orphan": "dep",
    "reparandum": "dep", "dislocated": "dep",
}  # fmt: skip
_CLAUSAL = {"nsubj", "csubj", "expl", "aux", "mark", "advcl", "discourse", "parataxis", "vocative"}
_NOMINAL = {"NOUN", "PROPN", "PRON", "NUM", "DET", "SYM"}


class Conversion:
    """Holds the converted `heads` and `relations`. The given heads must form trees."""

    def __init__(
        self,
        heads: list[int],
        relations: list[str],
        lemmas: list[str],
        pos: list[str],
        tags: list[str],
    ) -> None:
        self.heads, self.relations = heads.copy(), relations.copy()
        self._lemmas, self._pos, self._tags = lemmas, pos, tags
        self._below: list[set[int]] = [set() for _ in range(len(heads) + 1)]  # the last: the roots
        for word, head in enumerate(heads):
            self._below[head].add(word)
        steps = (self._head_name, self._head_copula, self._head_preposition, self._chain_conjuncts)
        for step in steps:
            # Downwards, so that a conjunct still has its own copula or preposition to be told by.
            for word in self._top_down():
                step(word)
        self.relations = [self._renamed(word) for word in range(len(heads))]

    def _top_down(self) -> list[int]:
        words = sorted(self._below[-1])
        for word in words:
            words += sorted(self._below[word])
        return words

    def _kind(self, word: int) -> str:
        return self.relations[word].partition(":")[0]

    def _dependents(self, word: int, *kinds: str) -> list[int]:
        return sorted(one for one in self._below[word] if not kinds or self._kind(one) in kinds)

    def _move(self, words: Iterable[int], head: int) -> None:
        for word in words:
            self._below[self.heads[word]].remove(word)
            self._below[head].add(word)
            self.heads[word] = head

    def _promote(self, new: int, old: int, relation: str, follows: Callable[[int], bool]) -> None:
        """Put a dependent in its head's place. The old head and its `follows` go under it."""
        followers = [word for word in self._dependents(old) if word != new and follows(word)]
        self._move([new], self.heads[old])
        self._move([old, *followers], new)
        self.relations[new], self.relations[old] = self.relations[old], relation

    def _head_name(self, word: int) -> None:
        if (parts := self._dependents(word, "flat")) and self._pos[parts[-1]] != "NUM":
            self._promote(parts[-1], word, "compound", lambda _: True)

    def _head_copula(self, word: int) -> None:
        if not (copulas := self._dependents(word, "cop")):
            return
        copula, pos = copulas[0], self._pos[word]
        is_clause = pos == "VERB"  # "the aim is to win"

        def follows(other: int) -> bool:
            kind = self._kind(other)
            if kind == "conj":
                return self._pos[other] == "VERB" or bool(self._dependents(other, "cop", "nsubj"))
            if other < copula < word or kind == "punct":
                return other < copula or other == self._dependents(word)[-1]
            is_adjunct = kind == "obl" and pos != "ADJ"
            is_outer = kind in _CLAUSAL or is_adjunct or self._lemmas[other] in NEGATIONS
            return is_outer and not is_clause

        relation = "attr" if pos in _NOMINAL else "acomp" if pos == "ADJ" else "advmod"
        if is_clause:
            relation = "xcomp" if self._tags[word] in ("VB", "VBG") else "ccomp"
        self._promote(copula, word, relation, follows)

    def _head_preposition(self, word: int) -> None:
        for preposition in self._prepositions(word):
            is_gerund = self._kind(preposition) == "mark"
            self._promote(
                preposition,
                word,
                "pcomp" if is_gerund else "pobj",
                partial(self._is_outside, preposition, word),
            )
            relation = self.relations[preposition]
            if relation not in ("conj", "root"):
                self.relations[preposition] = "agent" if relation == "obl:agent" else "prep"

    def _prepositions(self, word: int) -> list[int]:
        is_gerund = self._tags[word] == "VBG" and not self._dependents(word, "aux", "nsubj")
        markers = self._dependents(word, "case", "mark" if is_gerund else "case")
        return [
            marker
            for marker in markers
            if self._tags[marker] != "POS" and self._pos[marker] != "PART"
        ]

    def _is_outside(self, preposition: int, word: int, other: int) -> bool:
        """Whether another dependent of the word belongs to the whole prepositional phrase."""
        if self._kind(other) == "conj":
            return bool(self._prepositions(other))
        return other < preposition < word

    def _chain_conjuncts(self, word: int) -> None:
        if self.relations[word] == "conj" and self.heads[word] >= 0:
            previous = self.heads[word]
            leading = takewhile(
                lambda one: self._kind(one) in ("cc", "punct"), self._dependents(word)
            )
            self._move([one for one in leading if one < word], previous)
            self._move([one for one in self._dependents(previous, "conj") if one > word], word)

    def _renamed(self, word: int) -> str:
        relation, kind, head = self.relations[word], self._kind(word), self.heads[word]
        if head < 0:
            return "ROOT"
        expletives = {self._lemmas[other] for other in self._dependents(head, "expl")}
        if kind == "advmod" and self._lemmas[word] in NEGATIONS:
            return "neg"
        if kind == "mark" and self._tags[word] == "TO":
            return "aux"
        # ClearNLP's only expletive is "there", and what follows it is no subject.
        if kind == "expl" and self._lemmas[word] != "there":
            return "nsubj" if word < head else "dobj"
        if kind == "nsubj" and "there" in expletives:
            return "attr"
        if kind == "csubj" and expletives:
            return "xcomp" if self._tags[word] in ("VB", "VBG") else "ccomp"
        if kind == "xcomp" and self._pos[word] not in ("VERB", "AUX"):
            linked = "acomp" if self._pos[word] == "ADJ" else "attr"
            return linked if self._lemmas[head] in COPULAS else "oprd"
        return _RENAMED.get(relation) or _RENAMED.get(kind, kind)
