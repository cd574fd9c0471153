"""Scoring responses against keys."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from hybridcoref.corpora.chains import mentions_of, pieces_of
from hybridcoref.corpora.gap import labelled_pairs
from hybridcoref.corpora.heads import head_of
from hybridcoref.corpora.source import format_of, logger, place_of
from hybridcoref.corpora.tokens import TokenIndex
from hybridcoref.document import Document, Mention, Span
from hybridcoref.errors import InputError
from hybridcoref.evaluation.matching import MATCHINGS, match
from hybridcoref.evaluation.metrics import ALL_METRICS, Overlap, count
from hybridcoref.evaluation.pairing import pair_documents
from hybridcoref.evaluation.report import DocumentCounts, Report, sign

Chained = list[tuple[int, Mention]]  # each mention with the number of its chain


def score(
    keys: Iterable[Document],
    responses: Iterable[Document],
    singletons: bool = False,
    matching: str | None = None,
    *,
    metrics: Sequence[str] = ALL_METRICS,
    require_optional: bool = False,
) -> Report:
    """`matching` is "exact", "head" or "min". Left out, it is "min" for a MUC key, else "exact".

    An optional mention of the key counts only if the response has it, unless `require_optional`.
    """
    if matching is not None and matching not in MATCHINGS:
        raise InputError(f"there is no matching {matching!r}. Choose from {', '.join(MATCHINGS)}")
    pairs = pair_documents(keys, responses)
    documents, matchings = [], set()
    for key, response in pairs:
        if labelled_pairs(key) is not None:
            cause = "is from GAP, which labels only some pairs. Score it apart from other corpora"
            raise InputError(f"{place_of(key)} {cause}")
        chosen = matching or ("min" if format_of(key) == "muc" else "exact")
        overlap = _overlap(key, response, chosen, singletons, require_optional)
        documents.append(DocumentCounts(key.id, key.genre, count(overlap, metrics)))
        matchings.add(chosen)
    settings = {
        "matching": "+".join(sorted(matchings)),
        "singletons": "keep" if singletons else "drop",
    }
    if any(mention.optional for key, _ in pairs for mention in mentions_of(key)):
        settings["optional"] = "required" if require_optional else "forgiven"
    corefud = all(format_of(key) == "conllu" for key, _ in pairs)
    return Report(sign(**settings, documents=len(pairs)), tuple(documents), tuple(metrics), corefud)


def _overlap(
    key: Document, response: Document, matching: str, singletons: bool, require_optional: bool
) -> Overlap:
    wanted, found = _distinct(key, "key"), _distinct(response, "response")
    if not singletons:
        wanted, found = _linked(wanted), _linked(found)
    if matching == "head":
        found = _with_heads_of_key(found, key, response)
    matched = match([m for _, m in wanted], [m for _, m in found], MATCHINGS[matching])
    taken = set(matched.values())
    key_sizes = Counter(
        chain
        for k, (chain, mention) in enumerate(wanted)
        if k in taken or require_optional or not mention.optional
    )
    # Forgiving an optional mention may leave a singleton behind.
    kept = [chain for chain, size in key_sizes.items() if singletons or size > 1]
    response_sizes = Counter(chain for chain, _ in found)
    rows = {chain: row for row, chain in enumerate(kept)}
    columns = {chain: column for column, chain in enumerate(response_sizes)}
    shared = Counter(
        (rows[wanted[k][0]], columns[found[f][0]])
        for f, k in matched.items()
        if wanted[k][0] in rows
    )
    return Overlap([key_sizes[chain] for chain in kept], list(response_sizes.values()), shared)


def _distinct(document: Document, side: str) -> Chained:
    first: dict[tuple[Span, ...], tuple[int, Mention]] = {}
    repeats = []
    for number, chain in enumerate(document.chains):
        for mention in chain.mentions:
            pieces = pieces_of(mention)
            if pieces in first:
                repeats.append(mention.text)
            else:
                first[pieces] = number, mention
    if repeats:
        message = "%s of the %s marks %r more than once. It counts in its first chain. Repeats: %d"
        logger.warning(message, place_of(document), side, repeats[0], len(repeats))
    return list(first.values())


def _linked(mentions: Chained) -> Chained:
    sizes = Counter(chain for chain, _ in mentions)
    return [pair for pair in mentions if sizes[pair[0]] > 1]


def _with_heads_of_key(found: Chained, key: Document, response: Document) -> Chained:
    """Heads by the key's own syntax, since parsers differ on which word heads a phrase.

    A CoNLL-U response states its heads for just this purpose, and keeps them.
    """
    if format_of(response) == "conllu" and response.source != key.source:
        return found
    index = TokenIndex(key.tokens)

    def rehead(mention: Mention) -> Mention:
        words = [word for piece in pieces_of(mention) for word in index.touching(piece)]
        return replace(mention, head=head_of(key.tokens, words) or mention.head)

    return [(chain, rehead(mention)) for chain, mention in found]
