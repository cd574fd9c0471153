"""From the raw text on, neither layout nor threads change the chains."""

import re
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

PARAGRAPHS = [
    "Maria O'Brien didn't meet Omar at the Bank of England. \"I am late,\" she told him.",
    "The Bank of England raised its rate. O'Brien's friends blamed the rate, and they left.",
]
CLEAN = "\n\n".join(PARAGRAPHS)
WRAPPED = "\n\n".join(textwrap.fill(paragraph, 14) for paragraph in PARAGRAPHS)
LAYOUTS = {
    "wrapped": WRAPPED,
    "crlf": WRAPPED.replace("\n", "\r\n"),
    "curly": re.sub(r'"(.*?)"', r"“\1”", CLEAN).replace("'", "’"),
    "doubled": CLEAN.replace(" ", "  "),
}


def outline(document):
    """Each mention by its place among the letters, and each link's probability."""

    def letters(end):
        return sum(map(str.isalpha, document.text[:end]))

    return [
        ([(letters(m.start), letters(m.end)) for m in c.mentions], [k.score for k in c.links])
        for c in document.chains
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(resolver, layout):
    clean = outline(resolver(CLEAN))
    assert len(clean) >= 3 and outline(resolver(LAYOUTS[layout])) == clean


def test_threads_that_share_the_parser(resolver):
    texts = [CLEAN * 3, *PARAGRAPHS] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(resolver, texts)) == list(resolver.pipe(texts))
