"""The resolver: a profile's rules, model and pipeline, ready to be called on texts."""

import logging
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

lazy from spacy.language import Language
lazy from spacy.tokens import Doc

from hybridcoref import limits
from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.parsing import batches, from_doc, parse_documents
from hybridcoref.analysis.pipeline import check_pipeline, load_pipeline
from hybridcoref.bundle import Bundle, unpack
from hybridcoref.cluster import Cluster
from hybridcoref.document import Document, Mention, Span, check_confidence
from hybridcoref.encoder.base import base_folder
from hybridcoref.errors import DocumentError, InputError, ProfileError
from hybridcoref.inputs.dialogue import Turn, dialogue, transcript_regions
from hybridcoref.inputs.entities import Entities, entity_rules
from hybridcoref.language.compiler import compile_rules
from hybridcoref.language.program import Program
from hybridcoref.parallel import Processes, Results, Workers, resolve_batches
from hybridcoref.profile import Profile, RuleFile, read_profile, rule_sources, with_thesaurus
from hybridcoref.resolution import together
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.deciding import Encoder, decide
from hybridcoref.resolution.phrasing import phrasing_of
from hybridcoref.scoring.model import Model
lazy from hybridcoref.encoder.scorer import EncoderScorer
lazy from hybridcoref.workbench.explainer import Explainer
lazy from hybridcoref.workbench.explanation import Explanation
lazy from hybridcoref.workbench.trial import Trial

type Pipeline = Language  # a dataclass reads its annotations, which would import spaCy
Text = str | Document | Sequence[Turn]
logger = logging.getLogger("hybridcoref")


@dataclass(frozen=True)
class Resolver:
    profile: Profile
    program: Program
    model: Model
    own_pipeline: Pipeline | None = None
    min_confidence: float | None = None
    bundle: Bundle | None = field(default=None, repr=False)

    @cached_property
    def nlp(self) -> Language:
        return self.own_pipeline or load_pipeline(self.profile.pipeline)

    @cached_property
    def encoder(self) -> Encoder | None:
        if not self.profile.encoder:
            return None
        base = base_folder(self.profile)  # this says what to install, before an import can fail
        return EncoderScorer(base, self.profile.adapters)

    def __call__(self, text: Text | Doc, mentions: Iterable[Span] | None = None) -> Document:
        """The chains of a text, or of just these spans of it. A spaCy Doc keeps its own parse."""
        parsed: Any = text if hasattr(text, "has_annotation") else None
        document = _document(text if parsed is None else parsed.text)
        if mentions is not None:
            document = document.with_mentions(mentions)
        if parsed is not None:
            return self.resolve(document, from_doc(parsed))
        return self.resolve(*next(parse_documents(self.fresh_nlp(), [document])))

    def explain(
        self,
        text: Text,
        a: str | Mention | None = None,
        b: str | Mention | None = None,
        *,
        depth: int = 0,
        tree: bool = False,
    ) -> Explanation:
        """Why each link was made; or why two mentions, as in "she#2", share a chain or do not."""
        trial = Trial(self, *next(parse_documents(self.fresh_nlp(), [_document(text)])))
        return Explainer(trial, depth).explain(a, b, tree=tree)

    def pipe(
        self,
        texts: Iterable[Text],
        jobs: int = 1,
        *,
        client: Any = None,
        on_error: Callable[[DocumentError], object] | None = None,
    ) -> Iterator[Document]:
        """The chains of many texts: lazily, in their order, in `jobs` processes or on Dask.

        A text that fails raises its error, or else is left out and reported to `on_error`.
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts. For one, call the resolver itself")
        work, workers = batches(map(_document, texts)), self.workers(jobs, client)
        return _documents(resolve_batches(self, _alone, work, workers), on_error)

    def workers(self, jobs: int, client: Any = None) -> Workers | None:
        if jobs < 1 or (jobs > 1 and client is not None):
            raise InputError("jobs must be 1 or more, and cannot be combined with Dask")
        if client is not None:
            return Cluster(self, client)
        _ = self.encoder  # fetched once, and if it is missing that is said once
        return Processes(self, jobs) if jobs > 1 else None

    def fresh_nlp(self) -> Language:
        """spaCy keeps every word that it meets, so on a long run ours is loaded again."""
        if len(self.nlp.vocab.strings) > limits.PIPELINE_STRINGS:
            vars(self).pop("nlp", None)  # another thread may have been first
        return self.nlp

    def resolve(self, document: Document, parse: Parse) -> Document:
        """A parsed document with its chains, ready to be rewritten."""
        return next(self.resolve_all([(document, parse)]))

    def resolve_all(self, texts: Iterable[together.Parsed]) -> Iterator[Document]:
        """As `resolve` for each, and several times as fast on short texts."""
        least = self.min_confidence
        for group in together.groups(texts):
            if len(group) > 1 and self._may_share:
                found = together.apart(self._phrased(*together.joined(group)), group)
            else:
                found = (self._phrased(*text) for text in group)
            yield from (document.confident(least) if least else document for document in found)

    def resolve_docs(self, docs: Iterable[Doc]) -> Iterator[Document]:
        """The chains of spaCy Docs, from their own parses."""
        return self.resolve_all((_document(parse.text), parse) for parse in map(from_doc, docs))

    def _phrased(self, document: Document, parse: Parse) -> Document:
        case = self.case(document, parse, document.given)
        least = self.min_confidence
        phrasing = phrasing_of(case, self.profile.rewrite_confidence if least is None else least)
        return replace(case.result(), phrasing=phrasing)

    @cached_property
    def _may_share(self) -> bool:
        features = self.model.final.features.values() if self.model.final else ()
        parts = [part for rule in self.program.rules for part in rule.expressions]
        parts += [*self.program.hooks.values(), *features]
        return not self.profile.encoder and together.may_share(parts)

    def to_bytes(self) -> bytes:
        """Its settings, and the user's own rules and model, for `from_bytes`."""
        if self.bundle is None:
            raise ProfileError("this resolver is in memory alone. Save its profile, and load that")
        return self.bundle.to_bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        # Neither compiled rules nor our copy of the pipeline can be pickled.
        return from_bytes, (self.to_bytes(), self.own_pipeline, self.min_confidence)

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
    if isinstance(text, list | tuple):
        return dialogue(text)
    if not isinstance(text, str | Document):
        hint = ". For many parsed Docs, call resolve_docs" * hasattr(text, "has_annotation")
        raise TypeError(f"expected a text, not {type(text).__name__}{hint}")
    document = Document(text) if isinstance(text, str) else text
    if document.regions or document.source:
        return document
    return replace(document, regions=transcript_regions(document.text))


def _alone(document: Document, parse: Parse) -> Document:
    return document


def _documents(
    finished: Iterable[Results[Document]], on_error: Callable[[DocumentError], object] | None
) -> Iterator[Document]:
    for number, result in enumerate(chain.from_iterable(finished), 1):
        if isinstance(result, Document):
            yield result
            continue
        result.args = (f"text {number}: {result}",)
        if on_error is None:
            raise result
        on_error(result)


def with_borrowed_scorer(model: Model, profile: Profile) -> Model:
    if not profile.scorer:
        return model
    lender = Model.load(read_profile(profile.scorer).model)
    return Model(lender.scorers, {**lender.learned, **model.learned})


def assemble(
    profile: str | Path | Profile = "default",
    rules: Iterable[RuleFile] | RuleFile = (),
    nlp: Language | None = None,
    thesaurus: str | Path | None = None,
    entities: Entities | None = None,
    min_confidence: float | None = None,
) -> Resolver:
    """A resolver that loads its spaCy pipeline only when it first needs one."""
    profile = profile if isinstance(profile, Profile) else read_profile(profile)
    profile = with_thesaurus(profile, thesaurus)
    scored = profile.learner != "none"
    model = Model.load(profile.model) if scored or profile.model.exists() else Model()
    model = model if scored else Model((), model.learned)  # rules alone may read those
    model = with_borrowed_scorer(model, profile)
    check_confidence(min_confidence or 0)
    added = rule_sources(profile, rules)
    if entities is not None:
        added.append(entity_rules(entities))
    program = compile_rules(profile.sources, added, model.learned, thesaurus=profile.thesaurus)
    stale = [d.name for d in program.detectors if not d.matches(model.learned.get(d.name))]
    if changed := list(dict.fromkeys(stale + model.differences(program.features))):
        options = "".join(f" --rules {source}" for source in added if isinstance(source, Path))
        logger.warning(
            "These features are new or changed, and count only after training: %s. To train, run: "
            "hybridcoref train CORPUS --profile %s%s --output DIR",
            *(", ".join(changed[:20]) + (", ..." if changed[20:] else ""), profile.name, options),
        )
    if nlp is not None:
        check_pipeline(nlp, "nlp")
    bundle = Bundle.of(profile, added, program.files)
    return Resolver(profile, program, model, nlp, min_confidence, bundle)


def from_bytes(
    data: bytes, nlp: Language | None = None, min_confidence: float | None = None
) -> Resolver:
    """The resolver whose `to_bytes` this is. Its files last as long as it does."""
    folder = TemporaryDirectory(prefix="hybridcoref-")
    resolver = assemble(*unpack(data, Path(folder.name)), nlp, min_confidence=min_confidence)
    weakref.finalize(resolver, folder.cleanup)
    return resolver


def load(
    profile: str | Path = "default",
    rules: Iterable[RuleFile] | RuleFile = (),
    nlp: Language | str | None = None,
    thesaurus: str | Path | None = None,
    entities: Entities | None = None,
    min_confidence: float | None = None,
) -> Resolver:
    """A resolver for a profile's name or folder, with any rule files and pipeline of your own."""
    nlp = load_pipeline(nlp) if isinstance(nlp, str) else nlp
    resolver = assemble(profile, rules, nlp, thesaurus, entities, min_confidence)
    _ = resolver.encoder, resolver.nlp
    return resolver
