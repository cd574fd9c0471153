"""From parsed corpora to a trained resolver."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

from hybridcoref.analysis.parse import Parse
from hybridcoref.document import Document
from hybridcoref.errors import ProfileError, TrainingError
from hybridcoref.language.compiler import RuleSource, compile_rules
from hybridcoref.language.names import Learned
from hybridcoref.language.program import Program
from hybridcoref.profile import Profile
from hybridcoref.resolution.case import Case
from hybridcoref.resolution.deciding import run_first_pass
from hybridcoref.resolver import Resolver, with_borrowed_scorer
from hybridcoref.scoring.encoding import Coding
from hybridcoref.scoring.model import Features, Model, Scorer, flat_order
from hybridcoref.scoring.networks import Network
from hybridcoref.training.detectors import learn_detectors
from hybridcoref.training.learned_lists import learn_lists
from hybridcoref.training.ranking import Options, fit_ranker
from hybridcoref.training.samples import Sample, collect
lazy from hybridcoref.training.classifiers import classifier, fit_classifier

Corpus = Sequence[tuple[Document, Parse]]
Progress = Callable[..., Iterator[Any]]


def _quietly(items: Iterable[Any], description: str) -> Iterator[Any]:
    return iter(items)


@dataclass(frozen=True)
class Trainer:
    profile: Profile
    added: Sequence[RuleSource] = ()
    progress: Progress = _quietly

    def check(self, documents: Sequence[Document], folds: int | None = None) -> Program:
        """Raise the errors that can be known before the long work."""
        program = self._compiled({})
        if not program.features or self.profile.learner == "none":
            raise TrainingError(f"{self.profile.name} has no features or no learner to train")
        if not any(len(chain.mentions) > 1 for d in documents for chain in d.chains):
            raise TrainingError("The corpus has no links: no chain of two mentions to learn from")
        if folds is not None and not 2 <= folds <= len(documents):
            size = f"the corpus has {len(documents)} document{'s' * (len(documents) != 1)}"
            raise TrainingError(f"--folds must be 2 or more with a document for each, and {size}")
        return program

    def train(self, corpus: Corpus, others: Sequence[Corpus] = ()) -> Resolver:
        """`others` follow other conventions. The ranking network learns what they share."""
        profile = self.profile
        program = self.prepared(corpus)
        if profile.scorer:
            model = with_borrowed_scorer(Model((), program.names.learned), profile)
            return Resolver(profile, program, model)
        corpora, features = [corpus, *others], program.features
        plain = {name: value for name, value in features.items() if not value.reads_chain}
        first = self._single_network() if len(plain) < len(features) else self
        scorers = [first.scorer(self._cases(program, corpora, None), plain)]
        if len(plain) < len(features):
            scorers.append(self.scorer(self._cases(program, corpora, scorers[0]), features))
        return Resolver(profile, program, Model(tuple(scorers), program.names.learned))

    def prepared(self, corpus: Corpus) -> Program:
        """The rules with their lists learned, and then their detectors, which may read those."""
        program = self.check([document for document, _ in corpus])
        cases = (Case(program, *parsed) for parsed in self.progress(corpus, "Learning lists"))
        learned: Learned = learn_lists(program.learned_lists, cases, self.profile.sampling)
        program = self._compiled(learned)
        if program.detectors:
            cases = (Case(program, *parsed) for parsed in self.progress(corpus, "Detectors"))
            learned = {**learned, **learn_detectors(program.detectors, cases)}
            program = self._compiled(learned)
        return program

    def _compiled(self, learned: Learned) -> Program:
        profile = self.profile
        return compile_rules(profile.sources, self.added, learned, thesaurus=profile.thesaurus)

    def cross_validate(
        self, corpus: Corpus, folds: int, others: Sequence[Corpus] = ()
    ) -> list[Document]:
        """Each document as resolved by a model that never saw its text."""
        self.check([document for document, _ in corpus], folds)
        resolved: dict[int, Document] = {}
        for fold in range(folds):
            held = range(fold, len(corpus), folds)
            texts = {corpus[n][0].text for n in held}
            rest = [[pair for pair in c if pair[0].text not in texts] for c in others]
            resolver = self.train([pair for n, pair in enumerate(corpus) if n not in held], rest)
            resolved |= {n: resolver.case(*corpus[n]).result() for n in held}
        return [resolved[n] for n in range(len(corpus))]

    def _cases(
        self, program: Program, corpora: Sequence[Corpus], first: Scorer | None
    ) -> Iterator[tuple[Case, int]]:
        numbered = [(parsed, scheme) for scheme, corpus in enumerate(corpora) for parsed in corpus]
        for parsed, scheme in self.progress(numbered, "Computing features"):
            case = Case(program, *parsed)
            if first:
                run_first_pass(case, first, self.profile)
            yield case, scheme

    def _single_network(self) -> Trainer:
        """A first pass need not be as good as the last, and should be quick."""
        if self.profile.learner != "ranking":
            return self
        options = self.profile.learner_options | {"networks": 1}
        return replace(self, profile=replace(self.profile, learner_options=options))

    def with_learner(self, name: str) -> Trainer:
        """Another learner does not take the profile's options."""
        if name == self.profile.learner:
            return self
        return replace(self, profile=replace(self.profile, learner=name, learner_options={}))

    def scorer(self, cases: Iterable[tuple[Case, int]], features: Features) -> Scorer:
        self._learner([])  # faulty options are reported before the long work
        return self.fit(features, *collect(cases, features, self.profile.sampling))

    def fit(self, features: Features, codings: dict[str, Coding], samples: list[Sample]) -> Scorer:
        right = sum(int(sample.corefer.sum()) for sample in samples)
        if not 0 < right < sum(len(sample.corefer) for sample in samples):
            kind = "wrong" if right else "right"
            raise TrainingError(f"The rules consider no {kind} pair in this corpus to learn from")
        fit = self._learner([codings[name] for _, name in flat_order(features)])
        return Scorer(features, codings, fit(samples))

    def _learner(self, codings: list[Coding]) -> Callable[[list[Sample]], Network]:
        name, options = self.profile.learner, self.profile.learner_options
        where = f"{self.profile.name}: learner_options"
        if name == "ranking":
            kinds = {option.name: option.type for option in fields(Options)}
            for key, value in options.items():
                if key not in kinds or type(value) not in (kinds[key], int) or value < 0:
                    raise ProfileError(f"{where}: {key} is not a number for {', '.join(kinds)}")
            progress = partial(self.progress, description="Training")
            return partial(fit_ranker, options=Options(**options), progress=progress)

        def fit(samples: list[Sample]) -> Network:
            try:
                return fit_classifier(samples, classifier(name, options), codings)
            except (ValueError, TypeError) as error:
                raise ProfileError(f"{where}: {error}") from None

        return fit
