"""A study: tables whose rows each say what to train, what to resolve and what to measure."""

from pathlib import Path
from string import Template
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from hybridcoref import limits
from hybridcoref.errors import InputError
from hybridcoref.language.diagnostics import suggestion
from hybridcoref.yaml_files import read_yaml

VERSION = 1
SHIPPED = Path(__file__).parent / "studies"


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Row(_Settings):
    """Conditions are written in the rule language, about `anaphor` and `antecedent`."""

    name: str
    x: float | None = None  # its place in a table that varies a number
    published: list[float] = []
    profile: str | None = None  # in place of the study's
    rules: str = ""  # added for this row alone
    share: Annotated[float, Field(gt=0, le=1)] = 1  # of the training documents
    features: list[str] = [".*"]  # groups, rule files or regular expressions
    without: list[str] = []
    learner: Literal["ranking", "mlp", "maxent", "svm", "tree", "rules"] | None = None
    link: str | None = None  # in place of a learner: the closest pair that meets it is linked
    cascade: list[str] = []  # the link rules that the measure "selection" runs, in order
    anaphors: str = "true"  # only pairs that meet these two are trained on, linked and scored
    pairs: str = "true"
    filter: str = "true"  # only test pairs that meet it are linked
    oracle: list[Literal["anaphors", "antecedents"]] = []
    target: Literal["anaphors", "non_anaphors", "antecedents", "non_antecedents"] = "non_anaphors"
    classes: dict[str, str] = {}  # of errors: the first whose condition holds


class Table(_Settings):
    title: str
    measure: str = "muc"
    vary: str = ""  # what the values stand for. Each row is run for each, put in for its $x
    values: list[float] = []
    rows: Annotated[list[Row], Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _written_out(cls, given: Any) -> Any:
        """Rows take the `common` settings that they do not state."""
        if not isinstance(given, dict):
            return given
        table = dict(given)
        try:
            common = table.pop("common", {})
            rows = [{**common, **row} for row in table["rows"]]
            varied = [_at(row, x) for row in rows for x in table.get("values", ())]
        except KeyError, TypeError:
            raise ValueError("needs a list of rows, each of them names with values") from None
        return table | {"rows": varied or rows}


def _at(row: dict[str, Any], x: float) -> dict[str, Any]:
    texts = {key: value for key, value in row.items() if isinstance(value, str)}
    return (
        row | {key: Template(text).safe_substitute(x=x) for key, text in texts.items()} | {"x": x}
    )


class Study(_Settings):
    version: int = VERSION
    profile: str
    thesaurus: Path | None = None  # in place of the profile's
    rules: str = ""
    groups: dict[str, list[str]] = {}
    tables: dict[str, Table]


def read_study(name: str) -> Study:
    """A shipped study by its name, or any by its file."""
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.yaml"))}
    path = shipped.get(name, Path(name))
    if not path.exists():
        hint = suggestion(name, shipped) or "."
        raise InputError(f"there is no study {name}{hint} Give {', '.join(shipped)} or a YAML file")
    settings = read_yaml(path, limits.PROFILE_BYTES)
    version = settings.get("version") if isinstance(settings, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{path}: format {version} is newer than {VERSION}. Upgrade hybridcoref")
    try:
        return Study.model_validate(settings)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc'])) or 'study'}: {e['msg']}" for e in error.errors())
        raise InputError("\n".join(f"{path}: {fault}" for fault in faults)) from None


def chosen_tables(study: Study, names: list[str]) -> dict[str, Table]:
    for name in names:
        if name not in study.tables:
            raise InputError(f"there is no table {name}. Choose from {', '.join(study.tables)}")
    return {name: study.tables[name] for name in names or study.tables}
