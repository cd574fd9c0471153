"""An answer to "why?", and how it reads."""

from dataclasses import dataclass, field
from typing import Any

from hybridcoref.document import Mention
from hybridcoref.workbench.excerpts import Excerpt
from hybridcoref.workbench.layout import Lines, as_json, heading, line
from hybridcoref.workbench.tracing import Citation
from hybridcoref.workbench.weights import Weight


@dataclass(frozen=True)
class Candidate:
    mention: Mention | None  # None stands for "no antecedent"
    label: str
    score: float
    note: str = ""


@dataclass(frozen=True)
class Reason:
    """One link, or one thing that stood in the way of a link."""

    stage: str
    summary: str
    mentions: list[Mention] = field(default_factory=list)
    context: Excerpt | None = None
    rules: list[Citation] = field(default_factory=list)
    score: float | None = None
    candidates: list[Candidate] = field(default_factory=list)
    features: list[Weight] = field(default_factory=list)
    encoder_score: float | None = None  # the part of the score that a profile's encoder gave

    def lines(self) -> Lines:
        yield heading(self.summary)
        if self.context:
            yield line(self.context, indent=2)
        if self.candidates:
            yield line(("Scores of the candidates", "dim"), indent=2)
        for candidate in self.candidates:
            note = (f"  ← {candidate.note}" if candidate.note else "", "dim")
            yield line(f"{candidate.score:+6.1f}  {candidate.label}", note, indent=2)
        if self.features or self.encoder_score is not None:
            yield line((f"What weighed most in the score of {self.score:+.1f}", "dim"), indent=2)
        for weight in self.features:
            name = weight.feature + ("" if weight.of == "pair" else f" of the {weight.of}")
            amount = f"{weight.weight:+6.1f}", "green" if weight.weight > 0 else "red"
            yield line(amount, f"  {name} is ", (weight.value, "cyan"), indent=2)
        if self.encoder_score is not None:
            yield line(f"{self.encoder_score:+6.1f}  from the encoder", indent=2)
        for citation in self.rules:
            yield from citation.lines(indent=2)


@dataclass(frozen=True, repr=False)
class Explanation:
    """Of a whole text, or of two mentions. Only the latter has `together` and `stage`."""

    summary: str
    reasons: list[Reason]
    mentions: list[Mention] = field(default_factory=list)
    context: Excerpt | None = None
    together: bool | None = None
    stage: str | None = None
    together_in_key: bool | None = None
    trees: list[str] = field(default_factory=list)

    def lines(self) -> Lines:
        yield heading(self.summary, {True: "green", False: "red", None: ""}[self.together])
        if self.context:
            yield line(self.context, indent=2)
        if self.together_in_key is not None:
            verdict = "agrees" if self.together_in_key == self.together else "disagrees"
            yield line(f"The key {verdict}.", indent=2)
        for reason in self.reasons:
            yield line()
            yield from reason.lines()
        for tree in self.trees:
            yield from map(line, ["", *tree.split("\n")])

    def as_json(self) -> Any:
        return as_json(self)

    def __repr__(self) -> str:
        return "\n".join(text.plain for text in self.lines())
