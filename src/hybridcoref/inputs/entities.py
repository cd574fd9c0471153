"""Known entities, from a YAML file or from Python, compiled to rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from hybridcoref import limits
from hybridcoref.errors import InputError
from hybridcoref.language.compiler import RuleText
from hybridcoref.language.diagnostics import suggestion
from hybridcoref.yaml_files import read_yaml

# Each value that a user may write, with the one that the rules read.
_CHOICES = {
    "gender": {"masculine": "he", "male": "he", "feminine": "she", "female": "she"}
    | {"neuter": "it", "nonbinary": "they", "plural": "they"},
    "type": {"person": "person", "organization": "organization", "organisation": "organization"}
    | {"location": "location", "place": "location", "object": "object", "product": "object"}
    | {"event": "event", "animal": "animal"},
}
_FIELDS = ("name", "aliases", *_CHOICES)


@dataclass(frozen=True)
class Entity:
    name: str
    aliases: Sequence[str] = ()
    gender: str | None = None
    type: str | None = None


Entities = str | PathLike[str] | Iterable[Entity | Mapping[str, Any]]


def entity_rules(entities: Entities) -> RuleText:
    """The rules in known_entities.rules, with their look-ups filled in."""
    if isinstance(entities, str | PathLike):
        # Untyped, so that "No" and "007" stay names.
        given = read_yaml(Path(entities), limits.RULE_FILE_BYTES, typed=False) or []
        place = str(entities)
    else:
        place, given = "entities", entities
    known = [_checked(e, f"{place}: entity {n}") for n, e in enumerate(_listed(given, place), 1)]
    tables = {
        "entity_called": _owners(known, place),
        "lower_case_name": {n: "yes" for e in known for n in _bare_names(e) if n.islower()},
        "pronoun_of_entity": {entity.name: entity.gender for entity in known if entity.gender},
        "type_of_entity": {entity.name: entity.type for entity in known if entity.type},
    }
    overrides = (f"override define {f}(text) = {_look_up(t)}\n" for f, t in tables.items() if t)
    return RuleText('include "known_entities.rules"\n' + "".join(overrides), Path("<entities>"))


def _listed(given: Any, place: str) -> Iterable[Any]:
    if isinstance(given, str | Mapping):
        raise InputError(f"{place}: expected a list of entities, each starting with '- name: ...'")
    return list(given)


def _checked(given: Any, place: str) -> Entity:
    given = vars(given) if isinstance(given, Entity) else given
    if not isinstance(given, Mapping):
        raise InputError(f"{place}: expected its fields, as in '- name: {given}'")
    fields = {str(key).lower(): value for key, value in given.items() if value}
    for key in fields.keys() - _FIELDS:
        raise InputError(f"{place}: there is no field {key}{suggestion(key, _FIELDS)}")
    aliases = fields.get("aliases", ())
    names: list[Any] = [
        fields.get("name"),
        *(aliases if isinstance(aliases, list | tuple) else [aliases]),
    ]
    if not all(isinstance(name, str) and name.strip() for name in names):
        raise InputError(f"{place}: needs a name, and its aliases must be a list of names")
    for key, choices in _CHOICES.items():
        if key in fields and str(fields[key]).lower() not in choices:
            raise InputError(f"{place} ({names[0]}): {key} must be one of {', '.join(choices)}")
    name, *aliases = (" ".join(name.replace("’", "'").split()) for name in names)
    meanings = (choices.get(str(fields.get(key)).lower()) for key, choices in _CHOICES.items())
    return Entity(name, aliases, *meanings)


def _owners(entities: list[Entity], place: str) -> dict[str, str]:
    owners: dict[str, str] = {}
    for entity in entities:
        for name in _bare_names(entity):
            if (other := owners.setdefault(name.lower(), entity.name)) != entity.name:
                raise InputError(f"{place}: {name!r} names both {other} and {entity.name}")
    if len(owners) > limits.ENTITY_NAMES:
        raise InputError(f"{place}: has more than {limits.ENTITY_NAMES:,} names and aliases")
    return owners


def _bare_names(entity: Entity) -> list[str]:
    names = (entity.name, *entity.aliases)
    return [name[4:] if name.lower().startswith("the ") else name for name in names]


def _look_up(table: Mapping[str, str]) -> str:
    """An expression that halves the table at each step, so that a long one is still quick."""
    values = sorted(set(table.values()))
    if len(values) == 1:
        return f"(if {_is_among(table)} then {_quoted(values[0])} else unknown)"
    middle = values[len(values) // 2]
    low = {key: value for key, value in table.items() if value < middle}
    high = {key: value for key, value in table.items() if value >= middle}
    return f"(if {_is_among(low)} then {_look_up(low)} else {_look_up(high)})"


def _is_among(texts: Iterable[str]) -> str:
    return f"holds(text in [{', '.join(map(_quoted, texts))}])"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
