"""A profile with no model and texts with no parser, for testing what rules do."""

from pathlib import Path

import pytest
from parses import parse

from hybridcoref.document import Document
from hybridcoref.language.compiler import RuleText, compile_expression, compile_rules
from hybridcoref.language.diagnostics import RuleError
from hybridcoref.profile import Profile
from hybridcoref.resolver import Resolver
from hybridcoref.scoring.model import Model

BASE = """markable thing when word.tag == "NN"
define pair(later, earlier) = anaphor.text == later and antecedent.text == earlier
"""


def flat(text):
    """Each word but "and" is a noun, and depends on the first. " | " ends a sentence."""
    return parse(
        *(
            " ".join(
                f"{word}/{'CC' if word == 'and' else 'NN'}/{'dep/0' if place else 'ROOT'}"
                for place, word in enumerate(sentence.split())
            )
            for sentence in text.split(" | ")
        )
    )


def program(profile="", *added):
    sources = [RuleText(source) if isinstance(source, str) else source for source in added]
    return compile_rules([RuleText(BASE + profile, Path("<profile>"))], sources)


def resolved(text, profile="", *added, given=None, **settings):
    settings = Profile(Path(), Path(), learner="none", **settings)
    found = flat(text)
    resolver = Resolver(settings, program(profile, *added), Model())
    return resolver.case(Document(found.text), found, given)


def chains(*arguments, **settings):
    """Each chain as its words."""
    document = resolved(*arguments, **settings).result()
    return [" ".join(mention.text for mention in chain.mentions) for chain in document.chains]


def values(expression, text="a", profile="", *added):
    """Of each mention."""
    case = resolved(text, profile, *added)
    return case.mentions.decoded(compile_expression(expression, case.program))


def mistakes(*added, profile=""):
    with pytest.raises(RuleError) as raised:
        program(profile, *added)
    return [f"{d.place.line}:{d.place.column}: {d.message}" for d in raised.value.diagnostics]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def profile_in(folder, rules=""):
    settings = "rules: toy.rules\nlearner: none\n"
    write(folder, {"toy/profile.yaml": settings, "toy/toy.rules": BASE + rules})
    return folder / "toy"
