"""Speakers: from a list of turns, or from the "Name:" lines of a transcript."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

lazy from spacy.lang.en.stop_words import STOP_WORDS

from hybridcoref.analysis import lexicon, wordnet
from hybridcoref.analysis.cleaning import BLANK_LINE
from hybridcoref.document import Document, Region
from hybridcoref.errors import InputError

Turn = tuple[str, str] | Mapping[str, str]

_TIME = r"[\[(]?\d+(?::\d\d)+(?:[.,]\d+)?(?: ?[AP]M)?[\])]?"
_NAME = r"[^\W\d][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,3}?"
_BOLD = r"(?:\*\*)?"
_LABEL = re.compile(
    rf"(?:^|(?<=\r))[ \t]*(?:{_TIME}[ \t-]+)?{_BOLD}(?P<name>{_NAME})"
    rf"(?P<rest>{_BOLD}(?: {_TIME})?{_BOLD}):{_BOLD}(?=\s)",
    re.MULTILINE,
)
_PARTICIPANT = re.compile(r"\s*+.*?\b(?:i|me|my|you|your)\b", re.IGNORECASE)
_COMMON_NAME = 200  # bearers, from which "Mark" is a name although it is also a noun
_LINES_A_TURN = 12  # on average; with more, the text is prose that quotes a few turns


def dialogue(turns: Iterable[Turn], id: str = "") -> Document:
    """A document of "Speaker: words" lines, from pairs or from {"speaker": ..., "text": ...}."""
    lines, regions, start = [], list[Region](), 0
    for number, turn in enumerate(turns, 1):
        match turn:
            case (str(speaker), str(words)) | {"speaker": str(speaker), "text": str(words)} if (
                speaker.strip()
            ):
                speaker = " ".join(speaker.split())
            case _:
                raise InputError(f"turn {number} needs a speaker and a text, both strings")
        lines.append(f"{speaker}: {words}")
        colon, end = start + len(speaker) + 1, start + len(lines[-1])
        regions += [Region(start, colon, "speaker", speaker), Region(colon, end, "turn", speaker)]
        start = end + 1
    return Document("\n".join(lines), id=id, regions=tuple(regions))


def transcript_regions(text: str, *, sure: bool = False) -> tuple[Region, ...]:
    """The labels and turns of a transcript. Unless one is `sure`, a text must look like one."""
    labels = list(_LABEL.finditer(text)) if ":" in text else []
    if not sure:
        counts = Counter(label["name"] for label in labels)
        people = set(filter(_names_someone, counts))
        labels = [m for m in labels if m["name"] in people or _recurs(m["name"], counts)]
        # Where no one speaks twice, a "Title:" among the labels shows that they are headings.
        takes_turns = len(people) == len(counts) or any(counts[name] > 1 for name in people)
        if not (takes_turns and _is_conversation(text, labels)):
            return ()
    return tuple(_regions(text, labels))


def _names_someone(label: str) -> bool:
    """True of "Ann", "Dr. Okafor", "Speaker 2", "Q" and "user", but not of "Note" or "She said"."""
    words = [word.lower() for word in label.split() if not word.isdigit()]
    if not _is_capitalised(label):
        return wordnet.noun_class(label) == "person"
    return any(
        len(word) == 1 == len(label)
        or ((lexicon.name_count(word) or 0) >= _COMMON_NAME and not word.endswith("day"))
        or wordnet.noun_class(word) == "person"
        or not (len(word) == 1 or _is_common_word(word))
        for word in (words[0], words[-1])
    )


def _is_common_word(word: str) -> bool:
    stems = (word, word.removesuffix("s"), word.removesuffix("ly"))
    is_noun = any(wordnet.senses(stem) or wordnet.related_nouns(stem) for stem in stems)
    return is_noun or word in STOP_WORDS


def _is_capitalised(label: str) -> bool:
    return not (label[0].islower() or label.split()[-1].islower())


def _recurs(label: str, counts: Counter[str]) -> bool:
    return counts[label] > 1 and _is_capitalised(label)


def _is_conversation(text: str, labels: list[re.Match[str]]) -> bool:
    lines = sum(bool(line.strip()) for line in text.splitlines())
    paragraphs = sum(bool(part.strip()) for part in BLANK_LINE.split(text))
    return (
        len({label["name"].lower() for label in labels}) > 1
        and len(labels) >= max(paragraphs / 2, lines / _LINES_A_TURN)
        and any(_PARTICIPANT.match(text, label.end()) for label in labels)
    )


def _regions(text: str, labels: list[re.Match[str]]) -> Iterator[Region]:
    ends = [*(label.start() for label in labels[1:]), len(text)]
    for label, end in zip(labels, ends, strict=False):
        speaker, start, colon = label["name"], label.start("name"), label.end("rest") + 1
        if text[label.start() : start].strip():
            yield Region(label.start(), start, "ignore")
        yield Region(start, colon, "speaker", speaker)
        if label["rest"]:
            yield Region(*label.span("rest"), "markup")
        if colon < label.end():
            yield Region(colon, label.end(), "ignore")
        yield Region(label.end(), end, "turn", speaker)
