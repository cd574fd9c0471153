"""Telling a corpus's format from how its text begins."""

import re

OPENINGS = {
    "muc": re.compile(
        r"(?:<[^<>\r\n]*>\s*){0,3}?<DOC(?:\s[^<>]*)?>(?:\s*<|[^<]*<(?:COREF\b|/DOC>\s*$))", re.I
    ),
    "conll": re.compile(r"#begin document\b|# +begin document *\(.*\);", re.I),
    "conllu": re.compile(
        r"# *(?:newdoc id|sent_id|global\.Entity) *="
        r"|1(?:-\d+)?\t(?:[^\t\r\n]+\t){5}(?:\d+|_)(?:\t[^\t\r\n]+){3}[ \t]*(?:[\r\n]|$)"
    ),
    "jsonl": re.compile(r'\{(?=.*"chains" *:)(?=.*"text" *:)|\{ *"(?:id|version)" *:.*"text" *:'),
    "brat": re.compile(r"T\d+\t\S+ \d+ \d+[\t;]|\*\t\S+ T\d+ T\d|R\d+\t\S+ \w+:T\d+ \w+:T\d"),
    "gap": re.compile(r'(?=.*\bPronoun-offset\b)(?=.*\bA-coref\b)[\w"-]+ *[\t,;]', re.I),
}
MOST_TITLE_LINES = 3

_FILLED_LINE = re.compile(r"\S[^\r\n]*")
_COMMENT = ("#", "<!", "<?")
_SENTENCE_END = (".", ":", "!", "?")


def detect(text: str) -> str | None:
    """The name of the corpus format that a text is in, or None for any other text.

    Comments and a short title may come first. A sentence may not: that is prose quoting a corpus.
    """
    titles = 0
    for line in _FILLED_LINE.finditer(text):
        for name, opening in OPENINGS.items():
            if opening.match(text, line.start()):
                return name
        if not line[0].startswith(_COMMENT):
            titles += 1
            if titles > MOST_TITLE_LINES or line[0].rstrip().endswith(_SENTENCE_END):
                break
    return None
