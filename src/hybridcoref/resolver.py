"""The resolver: a profile's rules, model and pipeline, ready to be called on texts."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.parsing import from_doc, parse_documents
from hybridcoref.analysis.pipeline import check_pipeline, load_pipeline
from hybridcoref.document import Document, Mention
from hybridcoref.encoder.base import base_folder
from hybridcoref.language.compiler import RuleSource, RuleText, compile_rules
from hybridcoref.language.program import Program
from hybridcoref.profile import Profile, read_profile, with_thesaurus
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.deciding import Encoder, decide
from hybridcoref.scoring.model import Model

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

RuleFile = str | PathLike[str] | RuleText
logger = logging.getLogger("hybridcoref")


@dataclass(frozen=True)
class Resolver:
    profile: Profile
    program: Program
    model: Model
    own_pipeline: "Language | None" = None

    @cached_property
    def nlp(self) -> "Language":
        return self.own_pipeline or load_pipeline(self.profile.pipeline)

    @cached_property
    def encoder(self) -> Encoder | None:
        if not self.profile.encoder:
            return None
        base = base_folder(self.profile)  # this says what to install, before an import can fail
        from hybridcoref.encoder.scorer import EncoderScorer

        return EncoderScorer(base, self.profile.adapters)

    def __call__(self, text: "str | Document | Doc") -> Document:
        """The chains of a text. A spaCy Doc keeps its own parse."""
        if not isinstance(text, str | Document) and hasattr(text, "has_annotation"):
            return self.case(Document(text.text), from_doc(text)).result()
        return next(self.pipe([_document(text)]))

    def pipe(self, texts: Iterable[str | Document], jobs: int = 1) -> Iterator[Document]:
        """The chains of many texts: lazily, in their order, and in `jobs` processes."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts. For one, call the resolver itself")
        documents = map(_document, texts)
        if jobs != 1:
            from hybridcoref.parallel import in_processes

            return in_processes(self, documents, jobs)
        return (self.case(*parsed).result() for parsed in parse_documents(self.nlp, documents))

    def case(
        self,
        document: Document,
        parse: Parse,
        given: Sequence[Mention] | None = None,
        like: Case | None = None,
    ) -> Case:
        """A parsed text with its chains, and all that led to them."""
        case = Case(self.program, document, parse, given, like)
        decide(case, self.model, self.profile, self.encoder)
        return case


def _document(text: object) -> Document:
    if not isinstance(text, str | Document):
        raise TypeError(f"expected a text, not {type(text).__name__}")
    return Document(text) if isinstance(text, str) else text


def rule_sources(profile: Profile, rules: Iterable[RuleFile] | RuleFile) -> list[RuleSource]:
    """The added rules. A file takes the place of the profile's added file of the same name."""
    given = [rules] if isinstance(rules, str | PathLike | RuleText) else rules
    sources = [source if isinstance(source, RuleText) else Path(source) for source in given]
    names = {source.name for source in sources if isinstance(source, Path)}
    return [*(path for path in profile.added_rules if path.name not in names), *sources]


def with_borrowed_scorer(model: Model, profile: Profile) -> Model:
    if not profile.scorer:
        return model
    lender = Model.load(read_profile(profile.scorer).model)
    return Model(lender.scorers, {**lender.learned_lists, **model.learned_lists})


def assemble(
    profile: str | Path | Profile = "default",
    rules: Iterable[RuleFile] | RuleFile = (),
    nlp: "Language | None" = None,
    thesaurus: str | Path | None = None,
) -> Resolver:
    """A resolver that loads its spaCy pipeline only when it first needs one."""
    profile = profile if isinstance(profile, Profile) else read_profile(profile)
    profile = with_thesaurus(profile, thesaurus)
    scored = profile.learner != "none"
    model = Model.load(profile.model) if scored or profile.model.exists() else Model()
    model = model if scored else Model((), model.learned_lists)  # rules alone may read those
    model = with_borrowed_scorer(model, profile)
    added = rule_sources(profile, rules)
    program = compile_rules(profile.sources, added, model.learned_lists, thesaurus=profile.thesaurus)
    stale = [d.name for d in program.detectors if not d.matches(model.learned_lists.get(d.name))]
    if changed := list(dict.fromkeys(stale + model.differences(program.features))):
        options = "".join(f" --rules {source}" for source in added if isinstance(source, Path))
        logger.warning(
            "These features are new or changed, and count only after training: %s. To train, run: "
            "hybridcoref train CORPUS --profile %s%s --output DIR",
            *(", ".join(changed[:20]) + (", ..." if changed[20:] else ""), profile.name, options),
        )
    if nlp is not None:
        check_pipeline(nlp, "nlp")
    return Resolver(profile, program, model, nlp)


def load(
    profile: str | Path = "default",
    rules: Iterable[RuleFile] | RuleFile = (),
    nlp: "Language | None" = None,
    thesaurus: str | Path | None = None,
) -> Resolver:
    """A resolver for a profile's name or folder, with any rule files and pipeline of your own."""
    resolver = assemble(profile, rules, nlp, thesaurus)
    _ = resolver.encoder, resolver.nlp
    return resolver
