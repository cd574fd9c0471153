"""The pieces of MUC's SGML: tags, attributes, character entities and words."""

import html
import re
from html.entities import html5

_VALUE = r"""(?:"(?:\\"|[^"<])*"|'[^'<]*'|[^\s"'<>]*+)"""
_ATTRIBUTE = re.compile(rf"([\w.-]++)\s*+=\s*+({_VALUE})")
_ENTITY = re.compile(r"&[#]?\w{1,32};")

MARKUP = re.compile(
    rf"""(?P<tag><(?P<closing>/?)(?P<name>[A-Za-z][\w.-]*+)
        (?P<attributes>(?:\s*+[\w.-]++\s*+=\s*+{_VALUE})*)\s*+/?>)
    |(?P<broken></?(?i:COREF)\b)
    |(?P<comment><!--[^<]*?-->|<!--(?:[^-]|-(?!-))*+-->|<[!?][A-Za-z][^<>]*>)""",
    re.X,
)
PIECE = re.compile(
    rf"""{MARKUP.pattern}
    |(?P<entity>{_ENTITY.pattern})
    |(?P<space>\s+|(?<=[\r\n])@(?=\s))  # the Wall Street Journal flags some lines with @
    |(?P<words>[^\s<&]+(?:[ ][^\s<&]+)*|[<&])""",
    re.X,
)

_TYPESETTING = dict.fromkeys(["lr", "ur", "ql", "qc", "qr", "ht", "tl"], " ")
_NEWSWIRE = {"amp": "&", "md": "--", "odq": '"', "cdq": '"'} | _TYPESETTING


def attributes_of(tag: re.Match[str]) -> dict[str, str]:
    """Values by upper-case name, unquoted, with their entities still in them."""
    return {
        name.upper(): value[1:-1].replace('\\"', '"') if value[:1] in ("'", '"') else value
        for name, value in _ATTRIBUTE.findall(tag["attributes"])
    }


def expand(entity: str) -> str:
    """What an entity stands for. One that is not known stays as it is written."""
    name = entity[1:-1]
    if name.startswith("#"):
        return html.unescape(entity)
    return _NEWSWIRE.get(name.lower()) or html5.get(f"{name};", entity)


def unescape(value: str) -> str:
    return _ENTITY.sub(lambda match: expand(match[0]), value)


def escape(text: str) -> str:
    return re.sub(r"(?m)(?:^|(?<=\r))@", "&#64;", html.escape(text, quote=False))


def escape_value(text: str) -> str:
    marks = {'"': "&quot;", "|": "&#124;", "\\": "&#92;"}
    return html.escape(text, quote=False).translate(str.maketrans(marks))
