"""GAP's measure (Webster et al. 2018): F1 over its labelled pairs, by the pronoun's gender."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hybridcoref.corpora.gap import LabelledPair, labelled_pairs
from hybridcoref.corpora.source import place_of
from hybridcoref.document import Document, Mention
from hybridcoref.errors import InputError
from hybridcoref.evaluation.metrics import Counts, Score
from hybridcoref.evaluation.pairing import pair_documents
from hybridcoref.evaluation.report import Signed, sign

GROUPS = ("overall", "masculine", "feminine")

_GENDERS = dict.fromkeys(["he", "him", "his"], "masculine")
_GENDERS |= dict.fromkeys(["she", "her", "hers"], "feminine")
_POSSESSIVE = re.compile(r"['’]s?$")
_APPOSITIVE = re.compile(r"[,(]|\s(?:--|—|–|who|whose|whom)(?!\w)")
_CONJUNCTION = re.compile(r"\b(?:and|or)\b|&")
_OFFICE = re.compile(r"\b[A-Z]\w* (?:of|for) (?:the )?[A-Z]\w*")
_PREPOSITION = re.compile(r"\b(?:of|for|with|by|to|from|in|on|at|about|as|like|who|that)\b")


@dataclass(frozen=True)
class GapReport(Signed):
    counts: Mapping[str, Counts]

    def __getitem__(self, group: str) -> Score:
        return self.counts[group].score()

    @property
    def ratio(self) -> float | None:
        """Feminine F1 over masculine F1, which GAP calls bias."""
        return self["feminine"].f1 / self["masculine"].f1 if self["masculine"].f1 else None

    def as_json(self) -> dict[str, Any]:
        scores = {group: self[group]._asdict() for group in GROUPS}
        return {"gap": {**scores, "ratio": self.ratio}, "signature": self.signature}


def score_gap(keys: Iterable[Document], responses: Iterable[Document]) -> GapReport:
    pairs = pair_documents(keys, responses)
    right, true, claimed = Counter[str](), Counter[str](), Counter[str]()
    for key, response in pairs:
        labelled = labelled_pairs(key)
        if labelled is None:
            raise InputError(f"{place_of(key)} is not from GAP. Score GAP apart from other corpora")
        for pair in labelled:
            is_linked = links(response, pair)
            for group in ("overall", _GENDERS.get(pair.pronoun.text.lower(), "other")):
                right[group] += is_linked and pair.corefer
                true[group] += pair.corefer
                claimed[group] += is_linked
    counts = {g: Counts(right[g], true[g], right[g], claimed[g]) for g in GROUPS}
    return GapReport(sign(measure="gap", documents=len(pairs)), counts)


def links(response: Document, pair: LabelledPair) -> bool:
    """Whether the response has the pronoun and the name in one chain."""
    pronoun = pair.pronoun.start, pair.pronoun.end
    return any(
        names(mention, pair.name, response.text)
        for chain in response.chains
        if any((mention.start, mention.end) == pronoun for mention in chain.mentions)
        for mention in chain.mentions
    )


def names(mention: Mention, name: Mention, text: str) -> bool:
    """Whether the two differ by no more than a title, more of the name, an appositive or 's."""
    if mention.end <= name.start or name.end <= mention.start:
        return False
    before = text[min(mention.start, name.start) : max(mention.start, name.start)]
    after = text[min(mention.end, name.end) : max(mention.end, name.end)]
    is_headed = mention.head is not None and name.start <= mention.head[0] < name.end
    return _may_precede(before, is_headed) and _may_follow(after, is_headed)


def _may_precede(words: str, is_headed: bool) -> bool:
    """As in "her aunt, " or "Secretary of State ", but not "the aunt of " or "Omar and "."""
    if words.rstrip().endswith((",", "(")):
        return True
    is_conjunct = words.rstrip().endswith((" and", " or", "&"))
    is_title = not _PREPOSITION.search(_OFFICE.sub("", words))
    return not is_conjunct and (is_headed or is_title)


def _may_follow(words: str, is_headed: bool) -> bool:
    """As in " Lopez", "'s" or ", a pilot", but not "'s aunt" or " and Omar"."""
    rest = _POSSESSIVE.sub("", _APPOSITIVE.split(words)[0].rstrip())
    if _CONJUNCTION.search(rest) or re.search(r"['’]s?\s", rest):
        return False
    return is_headed or all(word[0].isupper() or not word[0].isalpha() for word in rest.split())
