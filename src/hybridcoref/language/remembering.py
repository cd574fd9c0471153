"""Keeps the syntax trees of the shipped rules in the user's cache, so that a process starts sooner.

An entry is a checksum and then JSON. The checksum also covers all that the trees were made from,
so an entry that is stale, damaged or from another release is never read.
"""

import hashlib
import json
from contextlib import suppress
from typing import Any

import lark
from lark import Token, Tree

from hybridcoref.errors import InputError
from hybridcoref.files import GRAMMAR, cache_folder, replacing
from hybridcoref.language.diagnostics import Diagnostic, Source, Syntax
from hybridcoref.language.syntax import parse_statements

VERSION = 1
_OF_TREE = ("line", "column", "start_pos", "end_pos", "empty")
_OF_TOKEN = ("type", "value", "start_pos", "line", "column", "end_line", "end_column", "end_pos")


def remembered_statements(source: Source, mistakes: list[Diagnostic]) -> list[Syntax]:
    entry = cache_folder() / "rules" / _checksum(ascii(str(source.path)).encode()).decode()
    origin = ascii((VERSION, lark.__version__, GRAMMAR.read_bytes(), source.text)).encode()
    with suppress(OSError):
        checksum, _, data = entry.read_bytes().partition(b"\n")
        if checksum == _checksum(origin + data):
            return list(map(_restored, json.loads(data)))
    trees = list(parse_statements(source, mistakes))
    if not mistakes:
        data = json.dumps(list(map(_stored, trees))).encode()
        with suppress(InputError), replacing(entry) as scratch:
            scratch.write_bytes(_checksum(origin + data) + b"\n" + data)
    return trees


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _stored(piece: Any) -> Any:
    if isinstance(piece, Tree):
        place = {name: value for name, value in vars(piece.meta).items() if name in _OF_TREE}
        return {"form": piece.data, "parts": list(map(_stored, piece.children)), "place": place}
    return piece and [getattr(piece, name) for name in _OF_TOKEN]


def _restored(stored: Any) -> Any:
    if isinstance(stored, dict):
        tree: Syntax = Tree(stored["form"], list(map(_restored, stored["parts"])))
        vars(tree.meta).update(stored["place"])
        return tree
    return stored and Token(*stored)
