"""The spaCy component. spaCy imports this for every pipeline, so the resolver is imported late."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from hybridcoref.document import Document
from hybridcoref.errors import PipelineError
from hybridcoref.files import replacing
lazy from hybridcoref.resolver import Resolver, assemble, from_bytes

SAVED = "resolver.zip"
RESOLVED = "coref_resolved"


class Component:
    """Puts each chain in `doc.spans["coref_clusters_1"]` and so on, from the pipeline's parse."""

    def __init__(self, sources: dict[str, Any], min_confidence: float | None, prefix: str) -> None:
        self._sources, self._min_confidence, self._prefix = sources, min_confidence, prefix

    @cached_property
    def resolver(self) -> Resolver:
        """Built on first use: a saved pipeline brings its own copy of the files in its config."""
        return assemble(**self._sources, min_confidence=self._min_confidence)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated(doc, self.resolver(doc))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            yield from map(self._annotated, batch, self.resolver.resolve_docs(batch), strict=True)

    def _annotated(self, doc: Doc, document: Document) -> Doc:
        for key in list(doc.spans):
            if re.fullmatch(rf"{re.escape(self._prefix)}_\d+", key):
                del doc.spans[key]
        for number, chain in enumerate(document.chains, 1):
            spans: list[Any] = [doc.char_span(m.start, m.end) for m in chain.mentions]
            doc.spans[f"{self._prefix}_{number}"] = spans
            group = doc.spans[f"{self._prefix}_{number}"]
            group.attrs["representative"] = chain.representative_index
        doc._.set(RESOLVED, document.resolved_text())
        return doc

    def to_bytes(self, *, exclude: Any = ()) -> bytes:
        return self.resolver.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Any = ()) -> Component:
        self.resolver = from_bytes(data, None, self._min_confidence)
        return self

    def to_disk(self, path: str | Path, *, exclude: Any = ()) -> None:
        with replacing(Path(path) / SAVED) as scratch:
            scratch.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Any = ()) -> Component:
        return self.from_bytes((Path(path) / SAVED).read_bytes())


@Language.factory(
    "hybridcoref",
    requires=["token.dep", "token.tag"],
    assigns=["doc.spans", f"doc._.{RESOLVED}"],
    default_config={
        "profile": "default",
        "rules": [],
        "entities": None,
        "min_confidence": None,
        "span_cluster_prefix": "coref_clusters",
    },
)
def make_component(
    nlp: Language,
    name: str,
    profile: str,
    rules: list[str],
    entities: str | list[dict[str, Any]] | None,
    min_confidence: float | None,
    span_cluster_prefix: str,
) -> Component:
    if nlp.lang != "en":
        raise PipelineError(f"hybridcoref resolves English, and this pipeline is for {nlp.lang!r}")
    sources = {"profile": profile, "rules": rules, "entities": entities}
    return Component(sources, min_confidence, span_cluster_prefix)


if not Doc.has_extension(RESOLVED):
    Doc.set_extension(RESOLVED, default=None)
