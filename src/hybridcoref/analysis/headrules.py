"""ClearNLP heads and relations for Penn Treebank trees."""

from itertools import pairwise

from hybridcoref.analysis.penn import Forest, Node
from hybridcoref.analysis.tagset import COPULAS, NEGATIONS, SUBJECTS, default_lemma

# Labels that behave alike, under the name that the tables below use.
_CLASSES = {
    "noun": "NN NNS NNP NNPS NML NX NAC PRP WP EX",
    "verb": "VB VBD VBG VBN VBP VBZ MD",
    "adjective": "JJ JJR JJS ADJP WHADJP",
    "adverb": "RB RBR RBS WRB ADVP WHADVP",
    "number": "CD QP $",
    "S": "SQ SINV SBARQ",
    "NP": "WHNP",
    "PP": "WHPP",
    "CC": "CONJP",
    "punct": ". , : `` '' -LRB- -RRB- HYPH NFP",
}
_CLASS = {label: name for name, labels in _CLASSES.items() for label in labels.split()}
# The classes that can head a phrase, the best first.
_HEADS = {
    "S": "VP verb S SBAR adjective NP PP",
    "SBAR": "S SBAR",
    "VP": "VP verb TO adjective NP",
    "PP": "IN TO verb RP PP",
    "NP": "noun NP number adjective DT",
    "noun": "noun NP",
    "adjective": "adjective verb noun",
    "adverb": "adverb",
    "number": "number",
}
_HEAD_IS_LAST = {"noun", "number", "adjective", "adverb"}
# A dependent's relation by its class: anywhere, and where the parent's class changes it.
_RELATIONS = {
    "punct": "punct", "CC": "cc", "POS": "case", "PRP$": "poss", "WP$": "poss", "DT": "det",
    "WDT": "det", "PDT": "predet", "PP": "prep", "adverb": "advmod", "PRT": "prt", "RP": "prt",
    "INTJ": "intj", "UH": "intj", "PRN": "parataxis", "NP": "npadvmod", "noun": "npadvmod",
    "number": "nummod", "adjective": "amod", "S": "ccomp", "SBAR": "advcl", "TO": "aux",
}  # fmt: skip
_IN_NOUN = {
    "noun": "compound", "NP": "appos", "PRN": "appos", "verb": "amod", "SBAR": "relcl",
    "S": "acl", "VP": "acl", "RRC": "acl",
}  # fmt: skip
_RELATIONS_IN = {
    "NP": _IN_NOUN,
    "noun": _IN_NOUN,
    "PP": {"NP": "pobj", "noun": "pobj", "S": "pcomp", "SBAR": "pcomp", "IN": "prep"},
    "SBAR": {"IN": "mark", "DT": "mark"},
    "VP": {"verb": "aux", "adjective": "acomp"},
    "S": {"verb": "aux", "adjective": "acomp"},
    "number": {"number": "compound", "adverb": "quantmod", "IN": "quantmod"},
}
_SEPARATORS = {"CC", "punct"}
_NAMING = {"call", "name", "elect", "appoint", "consider", "make"}
_POSSESSIVE = {"POS", "PRP$", "WP$"}
_COMPLEMENTISERS = {"that", "whether", "how", "why"}


class Dependencies:
    """The head, relation and lemma of each word. Also sets the head of each phrase."""

    def __init__(self, forest: Forest, lemmas: list[str] | None = None) -> None:
        self._leaves = forest.leaves
        self.lemmas = lemmas or [default_lemma(leaf.word, leaf.label) for leaf in forest.leaves]
        self.heads = [-1] * len(forest.leaves)
        self.relations = ["ROOT"] * len(forest.leaves)
        self._governed: list[dict[str, int]] = [{} for _ in forest.leaves]
        for phrase in forest.phrases:
            phrase.head = self._coordinate(_class(phrase), _conjuncts(phrase))

    def _attach(self, word: int, head: int, relation: str) -> None:
        self.heads[word], self.relations[word] = head, relation
        self._governed[head][relation] = word

    def _coordinate(self, parent: str, conjuncts: list[list[Node]]) -> int:
        """Each conjunct hangs on the one before it, and so does what separates the two."""
        first = previous = self._govern(parent, conjuncts[0])
        for conjunct in conjuncts[1:]:
            while _class(conjunct[-1]) == "punct":
                self._attach(conjunct.pop().head, first, "punct")
            while _class(conjunct[0]) in _SEPARATORS:
                separator = conjunct.pop(0)
                self._attach(separator.head, previous, _RELATIONS[_class(separator)])
            head = self._govern(parent, conjunct)
            self._attach(head, previous, "conj")
            previous = head
        return first

    def _govern(self, parent: str, children: list[Node]) -> int:
        head = _head_child(parent, children)
        nominals = [child for child in children if child is not head and _is_argument(child)]
        arguments = self._arguments(parent, head, nominals)
        # Arguments come last, because a subject's relation depends on the auxiliaries.
        for child in children:
            if child is not head and child not in arguments:
                self._attach(child.head, head.head, self._relation(parent, head, child))
        for child, relation in arguments.items():
            if relation == "nsubj" and self._leaves[child.head].label == "EX":
                relation = "expl"
            elif relation == "nsubj" and "auxpass" in self._governed[head.head]:
                relation = "nsubjpass"
            self._attach(child.head, head.head, relation)
        return head.head

    def _arguments(self, parent: str, head: Node, nominals: list[Node]) -> dict[Node, str]:
        lemma = self.lemmas[head.head]
        if not nominals or parent not in ("S", "SBAR", "VP"):
            return {}
        if parent == "VP":
            return dict(zip(nominals, _objects(lemma, len(nominals)), strict=False))
        if self._has_subject(head.head):  # then this is a fronted object
            return {nominals[-1]: _objects(lemma, 1)[0]}
        before = [nominal for nominal in nominals if nominal.head < head.head]
        if before:
            return {before[-1]: "nsubj"}
        return dict(zip(nominals, ("nsubj", *_objects(lemma, 1)), strict=False))

    def _relation(self, parent: str, head: Node, child: Node) -> str:
        kind, lemma = _class(child), self.lemmas[child.head]
        usual = _RELATIONS_IN.get(parent, {}).get(kind) or _RELATIONS.get(kind, "dep")
        if kind == "adverb" and lemma in NEGATIONS:
            return "neg"
        if kind == "CC" and lemma in ("both", "either", "neither"):
            return "preconj"
        if usual == "aux" and lemma in ("be", "get") and self._leaves[head.head].label == "VBN":
            return "auxpass"
        if usual == "prep" and lemma == "by" and self._leaves[head.head].label == "VBN":
            return "agent"
        if usual in ("appos", "compound") and self._leaves[child.last].label in _POSSESSIVE:
            return "poss"
        if usual == "appos" and child.head < head.head:
            return "nmod"
        if kind in ("S", "SBAR") and parent != "PP":
            return self._clause_relation(parent, head, child, usual)
        return usual

    def _clause_relation(self, parent: str, head: Node, clause: Node, usual: str) -> str:
        opener = self._leaves[clause.first]
        if parent in ("NP", "noun"):
            # "The claim that he left" has a complete clause after "that"; so has "the dog that he
            # fed", but there a treebank tags "that" as a wh-word.
            return "acl" if opener.label == "IN" else usual
        if parent == "S" and "SBJ" in clause.functions:
            return "csubj"
        is_adverbial = opener.label in ("IN", "WRB") and opener.word.lower() not in _COMPLEMENTISERS
        if is_adverbial or head.label == parent == "VP":
            return "advcl"
        if self._has_subject(clause.head):
            return "ccomp"
        return "advcl" if parent == "S" else "xcomp"

    def _has_subject(self, word: int) -> bool:
        return not SUBJECTS.isdisjoint(self._governed[word])


def _class(node: Node) -> str:
    return _CLASS.get(node.label, node.label)


def _is_argument(node: Node) -> bool:
    is_nominal = _class(node) in ("NP", "noun") or node.label == "WDT"
    return is_nominal and {"TMP", "ADV", "LOC", "VOC"}.isdisjoint(node.functions)


def _objects(verb: str, count: int) -> tuple[str, ...]:
    if verb in COPULAS:
        return ("attr",)
    if count == 1:
        return ("dobj",)
    return ("dobj", "oprd") if verb in _NAMING else ("dative", "dobj")


def _head_child(parent: str, children: list[Node]) -> Node:
    for wanted in _HEADS.get(parent, "").split():
        if found := [child for child in children if _class(child) == wanted]:
            return found[-1 if wanted in _HEAD_IS_LAST else 0]
    return next((child for child in children if _class(child) not in _SEPARATORS), children[0])


def _conjuncts(phrase: Node) -> list[list[Node]]:
    """The children, split before what separates conjuncts. One list if there are none."""
    parent, children = _class(phrase), phrase.children
    kinds = [_class(child) for child in children]
    content = [place for place, kind in enumerate(kinds) if kind not in _SEPARATORS]
    gaps = list(pairwise(content))
    joined = [(left, right) for left, right in gaps if "CC" in kinds[left:right]]
    if not joined:
        return [children]
    # Before the last conjunction, a comma after a phrase of the conjuncts' class separates too.
    end = joined[-1][0]
    listed = [
        left
        for left, right in gaps
        if left < end and kinds[left] == kinds[end] and children[left + 1].label == ","
    ]
    cuts = sorted({left + 1 for left in (*listed, *(left for left, _ in joined))})
    conjuncts = [children[start:stop] for start, stop in pairwise([0, *cuts, len(children)])]
    # In "red and blue cars" the conjunction joins modifiers, not the heads.
    heads = {_class(_head_child(parent, conjunct)) for conjunct in conjuncts}
    return [children] if "noun" in heads and not heads <= {"noun", "NP"} else conjuncts
