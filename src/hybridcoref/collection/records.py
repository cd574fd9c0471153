"""JSON records: one document a line, whose other fields pass through."""

import json
from dataclasses import dataclass, replace
from typing import Any

from hybridcoref.corpora import jsonl
from hybridcoref.corpora.source import Origin, Source
from hybridcoref.document import Document
from hybridcoref.errors import InputError
from hybridcoref.files import BOM
from hybridcoref.inputs.dialogue import dialogue

_OURS = ("chains", "tokens", "regions")  # of a record that has chains, these are not passed on


@dataclass(frozen=True)
class Fields:
    """Which fields of a record hold what."""

    text: str = "text"
    id: str = "id"
    mentions: str | None = None


@dataclass(frozen=True, kw_only=True)
class RecordSource(Source):
    fields: dict[str, Any]


def is_record(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line.decode("utf-8-sig", "replace")), dict)
    except ValueError, RecursionError:
        return False


def is_one_value(text: str) -> bool:
    """Whether a whole file is a JSON object, or an array of them."""
    try:
        value = json.loads(text)
    except ValueError, RecursionError:
        return False
    return isinstance(value[0] if isinstance(value, list) and value else value, dict)


def record_document(
    line: bytes, origin: Origin, number: int, position: int, fields: Fields
) -> Document:
    record = _parsed(line, origin, number)
    name = record.get(fields.id)
    if name is None:
        name = origin.stem if position == 1 else f"{origin.stem}-{position}"
    try:
        document = _document(record, fields, origin)
        if fields.mentions:
            document = document.with_mentions(_spans(record, fields.mentions))
    except InputError as error:
        cause = str(error).removeprefix(f"{origin.path}:1: ")
        raise origin.error(number, f"document {str(name)!r}: {cause}") from None
    kept = {k: v for k, v in record.items() if k not in _OURS or not _has_chains(record)}
    source = RecordSource(format="jsonl", origin=origin, line=number, fields=kept)
    return replace(document, id=str(name), source=source)


def _has_chains(record: dict[str, Any]) -> bool:
    chains = record.get("chains")
    return isinstance(chains, list) and all(isinstance(c, dict) and "mentions" in c for c in chains)


def _parsed(line: bytes, origin: Origin, number: int) -> dict[str, Any]:
    try:
        record = json.loads(line.decode(origin.encoding).removeprefix(BOM))
    except UnicodeError:
        cause = f"not {origin.encoding} text. Name its encoding with --encoding"
        raise origin.error(number, cause) from None
    except (ValueError, RecursionError) as error:
        cause = f"not valid JSON ({getattr(error, 'msg', 'too long or too deep')})"
        raise origin.error(number, f"{cause}. Each line must be one whole object") from None
    if not isinstance(record, dict):
        raise origin.error(number, 'expected an object, such as {"text": "..."}')
    return record


def _document(record: dict[str, Any], fields: Fields, origin: Origin) -> Document:
    name = "turns" if fields.text not in record and "turns" in record else fields.text
    match record.get(name):
        case str() if name == "text" and _has_chains(record):  # a line of a corpus
            return jsonl.read(json.dumps(record | {"chains": []}), origin)[0]
        case str(text):
            return Document(text)
        case list(turns):
            return dialogue(turns)
    if name in record:
        raise InputError(f"its {name} is not a string or a list of turns")
    raise InputError(
        f"has no field {name!r}, but {', '.join(record) or 'none'}. Choose one with --text-field"
    )


def _spans(record: dict[str, Any], name: str) -> list[Any]:
    if not isinstance(spans := record.get(name), list):
        raise InputError(f"has no list of mentions in {name!r}")
    return spans
