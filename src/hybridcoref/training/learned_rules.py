"""Prints a learned list of rules as a rule file."""

import json

import numpy as np

from hybridcoref.language import types
from hybridcoref.language.values import Column
from hybridcoref.scoring.encoding import UNKNOWN, Coding
from hybridcoref.scoring.model import Scorer, flat_order

RULES_FILE = "learned.rules"
_HEADER = f"""\
# The rules that training found. To run them in place of the model, use a profile that says:
#
#     extends: THIS_FOLDER
#     learner: none
#     added_rules: [THIS_FOLDER/{RULES_FILE}]
"""


def rule_file(scorer: Scorer) -> str:
    """With no learner a pair scores -1, so a rule that adds more than 1 lets it be linked."""
    weights, statements = scorer.network.weights, [_HEADER]
    for number, score in enumerate(weights["score"]):
        tests = weights["tests"][weights["rules"] == number]
        condition = "\n        and ".join(_condition(scorer, test) for test in tests)
        opening = f"prefer learned_{number + 1} by {1 + score:.2f}"
        statements.append(f"{opening}\n    when {condition}\n")
    return "\n".join(statements)


def _condition(scorer: Scorer, test: Column) -> str:
    first, end, wanted = test.tolist()
    for role, name in flat_order(scorer.features):
        if first < (coding := scorer.codings[name]).width:
            feature = f"{role}{'.' * bool(role)}feature({_quoted(name)})"
            break
        first, end = first - coding.width, end - coding.width
    codes = np.arange(coding.width)
    passes = ((first <= codes) & (codes < end) & (codes != coding.commonest)) == wanted
    negated = not passes[0] if coding.type == types.NUMBER else _leaves_one_out(coding, passes)
    claim = _claim(feature, coding, int(np.flatnonzero(passes != negated)[-1]))
    return _denied(claim) if negated else claim


def _denied(claim: str) -> str:
    """True unless the claim is true, without a double negative."""
    if not claim.startswith("not "):
        return f"not holds({claim})"
    opposite = claim.removeprefix("not ")
    return opposite if opposite.startswith("known(") else f"otherwise({opposite}, true)"


def _leaves_one_out(coding: Coding, passes: Column) -> bool:
    return bool(passes.sum() > 1 or (coding.type != types.TRUTH and passes[1]))


def _claim(feature: str, coding: Coding, code: int) -> str:
    """That a number has this code or a lower one, or that another value has just this code."""
    if coding.type == types.TRUTH:
        return (f"not {feature}", f"not known({feature})", feature)[code]
    if coding.type != types.NUMBER:
        known = code != UNKNOWN
        return (
            f"{feature} in [{_quoted(coding.values[code - 2])}]"
            if known
            else f"not known({feature})"
        )
    if code == len(coding.values):
        return f"known({feature})"
    return f"{feature} <= {np.format_float_positional(coding.values[code], trim='-')}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
