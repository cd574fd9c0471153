"""What the commands keep between runs: parses, and the scorer's scores, which no edit changes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.parsing import parse_documents
from hybridcoref.analysis.pipeline import load_pipeline, pipeline_version
from hybridcoref.document import Document
from hybridcoref.files import PACKAGE, files_below
from hybridcoref.language.engine.frame import Frame
from hybridcoref.language.engine.pairs import Pairs
from hybridcoref.language.expression import ANAPHOR, ANTECEDENT
from hybridcoref.language.tables import Tables
from hybridcoref.language.values import Column
from hybridcoref.profile import Profile, read_profile
from hybridcoref.resolver import Resolver
from hybridcoref.scoring.model import Scorer
from hybridcoref.workbench.store import Store, digest


def cached_parses(documents: Sequence[Document], pipeline: str) -> Iterator[Parse]:
    """The parse of each document. If all are in the cache, spaCy is not even imported."""
    store, versions = Store(), (version("hybridcoref"), pipeline_version(pipeline))
    keys = [digest(versions, document.text, document.regions) for document in documents]
    known = [_unpacked(store.get(k), d.text) for k, d in zip(keys, documents, strict=True)]
    missing = [document for document, parse in zip(documents, known, strict=True) if parse is None]
    fresh = parse_documents(load_pipeline(pipeline), missing) if missing else iter(())
    for key, parse in zip(keys, known, strict=True):
        if parse is None:
            parse = next(fresh)[1]
            store.put(key, _packed(parse))
        yield parse


def _packed(parse: Parse) -> dict[str, Column]:
    numbers = {name: v for name, v in vars(parse).items() if isinstance(v, np.ndarray)}
    strings = {name: v for name, v in vars(parse).items() if isinstance(v, list)}
    header = json.dumps([list(numbers), strings]).encode()
    return {"header": np.frombuffer(header, np.uint8), "numbers": np.stack([*numbers.values()])}


def _unpacked(arrays: dict[str, Column] | None, text: str) -> Parse | None:
    try:
        names, strings = json.loads((arrays or {})["header"].tobytes())
        return Parse(text, **dict(zip(names, (arrays or {})["numbers"], strict=True)), **strings)
    except KeyError, ValueError, TypeError:
        return None


@dataclass(frozen=True)
class _RememberingScorer(Scorer):
    """A model keeps its own features, so a pair's score depends on the rules only through the
    markables and, in a second pass, the first one's chains."""

    store: Store
    identity: str
    reads_chain: bool

    def score(self, pairs: Frame) -> Column:
        tables = pairs.engine.tables
        first_chains = tables.first_chains if self.reads_chain else None
        key = digest(self.identity, tables.kept("digest", lambda: _digest(tables)), first_chains)
        stored = self.store.get(key) or {}
        if stored.keys() != {"codes", "scores"}:
            stored = {"codes": np.zeros(0, np.intp), "scores": np.zeros(0)}
        codes, scores = stored["codes"], stored["scores"]
        wanted = Pairs(pairs[ANAPHOR], pairs[ANTECEDENT])
        if (new := wanted.select(~np.isin(wanted.codes, codes, kind="sort"))).size:
            codes = np.append(codes, new.codes)
            frame = pairs if new.size == pairs.size else pairs.engine.pairs(*new)
            scores = np.append(scores, super().score(frame))[codes.argsort()]
            codes.sort()
            self.store.put(key, {"codes": codes, "scores": scores})
        return scores.take(codes.searchsorted(wanted.codes))


def _digest(tables: Tables) -> str:
    return digest(tables.regions, *vars(tables.parse).values(), *vars(tables.markables).values())


def installation(profile: Profile) -> str:
    """Changes with any file that scores and columns depend on: code, lexicons and models."""
    code = sorted(path for suffix in ("py", "npz") for path in PACKAGE.rglob(f"*.{suffix}"))
    models = [profile.model, *([read_profile(profile.scorer).model] if profile.scorer else [])]
    thesaurus = files_below(Path(profile.thesaurus)) if profile.thesaurus else []
    files = [*code, *filter(Path.exists, models), *thesaurus]
    return digest([(str(f), (status := f.stat()).st_size, status.st_mtime_ns) for f in files])


def remembering(resolver: Resolver) -> Resolver:
    """The same resolver, which scores no pair twice."""
    stamps = installation(resolver.profile)
    store = Store()
    scorers = tuple(
        _RememberingScorer(s.features, s.codings, s.network, store, digest(stamps, n), n > 0)
        for n, s in enumerate(resolver.model.scorers)
    )
    return replace(resolver, model=replace(resolver.model, scorers=scorers))
