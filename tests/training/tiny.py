"""A corpus in which "she" is always the woman and "he" the man, and rules that can learn it."""

import json
from itertools import product

from parses import parse

from hybridcoref.document import Chain, Document, Mention

RULES = """markable thing when word.tag in ["NNP", "PRP"]
list women = Ann, Eve, Ida, Joy, she
define is_woman(m) = m.text in women
consider all nearest 5
feature pronoun = mention.head.tag == "PRP"
feature agree = anaphor.is_woman == antecedent.is_woman
feature distance = anaphor.index - antecedent.index
feature tags = (anaphor.head.tag, antecedent.head.tag)
"""


def parse_of(text):
    tags = {"she": "PRP", "he": "PRP", "met": "VBD", "saw": "VBD"}
    words = [f"{word}/{tags.get(word, 'NNP')}/dep/1" for word in text.split()]
    words[1] = words[1].replace("dep/1", "ROOT")
    return parse(" ".join(words))


def story(woman, man, names, pronouns):
    text = "{} met {} {} saw {}".format(*[woman, man][::names], *["she", "he"][::pronouns])
    found = parse_of(text)
    spans = dict(
        zip(found.forms, zip(found.starts.tolist(), found.ends.tolist(), strict=True), strict=True)
    )
    pairs = [(woman, "she"), (man, "he")][::names]
    return Document(text, tuple(Chain(tuple(Mention(*spans[w], w) for w in p)) for p in pairs))


STORIES = [
    story(*choices)
    for choices in product(["Ann", "Eve", "Ida"], ["Bo", "Tom", "Max"], [1, -1], [1, -1])
]


def jsonl(documents):
    def chain(found):
        return {"mentions": [{"start": m.start, "end": m.end} for m in found.mentions]}

    rows = (
        {"id": str(number), "text": d.text, "chains": list(map(chain, d.chains))}
        for number, d in enumerate(documents)
    )
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def chains_of(resolver, text="Joy met Sam he saw she"):
    document = resolver.case(Document(text), parse_of(text)).result()
    return [" ".join(mention.text for mention in chain.mentions) for chain in document.chains]
