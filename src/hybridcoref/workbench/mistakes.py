"""The mistakes in one resolved text, each with the stage at fault and a way to mend it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from hybridcoref.corpora import format_of
from hybridcoref.corpora.chains import chains_by_links
from hybridcoref.document import Document, Mention, Span
from hybridcoref.evaluation import MATCHINGS, DocumentCounts
from hybridcoref.evaluation.matching import match
from hybridcoref.resolution.markables import given_markables
from hybridcoref.workbench.excerpts import Excerpt, excerpt
from hybridcoref.workbench.finding import Finder
from hybridcoref.workbench.obstacles import Stage, candidate_scores, obstacles
from hybridcoref.workbench.trial import Trial, counts_of

MISSED, WRONG, BOUNDARY = "missed link", "wrong link", "span boundary"
_KINDS = {"PRON": "pronoun", "PROPN": "name", "VERB": "event", "AUX": "event"}


@dataclass(frozen=True)
class Mistake:
    type: str
    kind: str  # of the anaphor
    stage: str
    document: str
    mentions: tuple[Mention, Mention]  # antecedent and anaphor; or our span and the key's
    context: Excerpt
    words: list[str]  # as `explain` takes them
    displaces: Mention | None = None  # the wrong antecedent that mending a missed link replaces


class Inspector:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.case, self.gold = trial, trial.case, trial.gold
        self.finder = Finder(self.case)
        self.mentions = self.finder.mentions
        links = trial.links.select(self.gold.knows(trial.links))
        self.wrong = links.select(~self.gold.corefer(links))
        self._wrong_choices = dict(self.wrong.rows())

    def mistakes(self) -> list[Mistake]:
        return [*self._wrong_links(), *self._missed_links(), *self._boundaries()]

    def _wrong_links(self) -> Iterator[Mistake]:
        has_antecedent = self.gold.has_antecedent
        for anaphor, antecedent in self.wrong.rows():
            rule = self.case.chains.graph.edges[anaphor, antecedent].get("rule")
            fault = "wrong antecedent" if has_antecedent[anaphor] else "needs no antecedent"
            mentions = self.mentions[antecedent], self.mentions[anaphor]
            yield self._mistake(WRONG, str(rule or f"scorer: {fault}"), *mentions)

    def _missed_links(self) -> Iterator[Mistake]:
        """Where a chain of the key falls into pieces, each piece but the first misses one link."""
        markables = {place: n for n, place in enumerate(self.gold.aligned.tolist()) if place >= 0}
        places = iter(range(len(self.gold.mentions)))
        for chain in self.trial.document.chains:
            earlier: dict[Mention, int | None] = {}
            pieces = set[int]()
            members = [(mention, markables.get(next(places))) for mention in chain.mentions]
            for mention, number in sorted(members, key=lambda m: (m[0].start, -m[0].end)):
                piece = -len(earlier) - 1 if number is None else self.case.chains.owners[number]
                if earlier and piece not in pieces:
                    yield self._missed(mention, number, earlier)
                pieces.add(piece)
                earlier[mention if number is None else self.mentions[number]] = number

    def _missed(
        self, mention: Mention, anaphor: int | None, earlier: dict[Mention, int | None]
    ) -> Mistake:
        """It is judged by the antecedent that came closest to being chosen."""
        found = [number for number in earlier.values() if number is not None]
        mention = mention if anaphor is None else self.mentions[anaphor]
        if anaphor is None or not found:
            other, stage = next(reversed(earlier)), str(Stage.not_a_markable)
        else:
            scores, active = candidate_scores(self.case, anaphor), self.case.active
            best = max(found, key=lambda n: (scores.get(n, float("-inf")), active[n], n))
            first = obstacles(self.trial, max(anaphor, best), min(anaphor, best))[0]
            other, stage = (
                self.mentions[best],
                f"{first.stage}{f': {first.rule}' * bool(first.rule)}",
            )
        mistake = self._mistake(MISSED, stage, other, mention)
        wrong = self._wrong_choices.get(-1 if anaphor is None else anaphor)
        return mistake if wrong is None else replace(mistake, displaces=self.mentions[wrong])

    def _boundaries(self) -> Iterator[Mistake]:
        """Linked mentions that stand for one of the key, but that the scorer does not accept."""
        rules = MATCHINGS["min" if format_of(self.trial.document) == "muc" else "exact"]
        corefers = self.trial.corefers & (not self.gold.partial)
        for number in sorted(n for n in self.case.chains.graph if corefers[n]):
            ours, theirs = self.mentions[number], self.gold.mentions[self.gold.aligned[number]]
            if not match([theirs], [ours], rules):
                fault = "too long" if len(ours.text) > len(theirs.text) else "too short"
                stage = f"{fault}: markable {self.case.tables.markables.kinds[number]}"
                yield replace(self._mistake(BOUNDARY, stage, ours, theirs), kind=BOUNDARY, words=[])

    def _mistake(self, type_: str, stage: str, first: Mention, second: Mention) -> Mistake:
        parse, document = self.case.tables.parse, self.trial.document
        heads = given_markables(parse, [second])[0].heads
        kind = _KINDS.get(parse.pos[heads[0]], "nominal") if len(heads) else "nominal"
        context = excerpt(document.text, *([first] if type_ == BOUNDARY else [first, second]))
        words = [self.finder.address(first), self.finder.address(second)]
        return Mistake(type_, kind, stage, document.id, (first, second), context, words)


def mended(key: Document, response: Document, mistakes: Iterable[Mistake]) -> DocumentCounts:
    """The counts of the response, had it not made these mistakes."""
    mentions = {_span(m): m for chain in response.chains for m in chain.mentions}
    links = {(_span(k.antecedent), _span(k.anaphor)) for c in response.chains for k in c.links}
    for mistake in mistakes:
        first, second = mistake.mentions
        if mistake.type == BOUNDARY:
            mentions[_span(first)] = second
        elif mistake.type == WRONG:
            links.discard((_span(first), _span(second)))
        else:
            for mention in mistake.mentions:
                mentions.setdefault(_span(mention), mention)
            links.add((_span(first), _span(second)))
            links.discard((_span(mistake.displaces or second), _span(second)))
    unique = {_span(mention): span for span, mention in mentions.items()}
    chains = chains_by_links({span: mentions[span] for span in unique.values()}, links)
    return counts_of(key, replace(response, chains=chains))


def _span(mention: Mention) -> Span:
    return mention.start, mention.end
