"""The strings that an expression can give, so that a comparison with any other is noticed."""

from functools import lru_cache

from hybridcoref.language.diagnostics import suggestion
from hybridcoref.language.expression import Expression

# The label sets of spaCy's English pipelines.
_LABELS = {
    "pos": "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X",
    "dep": """ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound
        conj csubj csubjpass dative dep det dobj expl intj mark meta neg nmod npadvmod nsubj
        nsubjpass nummod oprd parataxis pcomp pobj poss preconj predet prep prt punct quantmod
        relcl xcomp""",
    "letter_case": "upper lower title mixed none",
}


def never_gives(expression: Expression, text: str) -> str | None:
    """Why the expression can never equal the string, if that is so."""
    if expression.name == "lower" and text != text.lower():
        return f'this is in lower case, so it is never "{text}"'
    options = _outcomes(expression)
    if not options or text in options:
        return None
    listed = ", ".join(f'"{option}"' for option in sorted(options))
    hint = suggestion(text, options) if len(options) > 20 else ""
    return f'this is never "{text}"{hint or f"; it is one of {listed}"}'


@lru_cache(maxsize=4096)
def _outcomes(expression: Expression) -> frozenset[str] | None:
    """None if it could be any string."""
    name, args = expression.name, expression.args
    if name == "constant":
        return frozenset([expression.value]) - {None}
    if name in _LABELS:
        return frozenset(_LABELS[name].split())
    branches = {"if": args[1:], "otherwise": args, "apply": args[1:2]}.get(name, ())
    found = [options for options in map(_outcomes, branches) if options is not None]
    return frozenset().union(*found) if 0 < len(found) == len(branches) else None
