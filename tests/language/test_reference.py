import re
import runpy
from pathlib import Path

from hybridcoref.language.syntax import keywords
from hybridcoref.resolver import assemble

ROOT = Path(__file__).parents[2]
LANGUAGE = (ROOT / "docs" / "language.md").read_text("utf-8")


def test_the_page_of_primitives_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "list_primitives.py"))
    page = script["page"]()
    assert script["PAGE"].read_text("utf-8") == page, "run python scripts/list_primitives.py"
    assert re.findall(r".*\|  \|$", page, re.MULTILINE) == [], "these need a docstring"


def test_the_reference_shows_every_keyword():
    assert keywords() <= set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", LANGUAGE))))


def test_the_defines_that_it_names_exist():
    table = LANGUAGE.partition("## The English rules")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    named = set(re.findall(r"`(\w+)", " ".join(rows)))
    assert named and named <= set(assemble().program.names.seen_from(0))
