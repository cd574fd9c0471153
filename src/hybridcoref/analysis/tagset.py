"""The tags and relations of spaCy's English pipelines, for parses that come from elsewhere."""

SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
COPULAS = frozenset({"be", "become", "remain", "seem"})  # their nominal complement is an "attr"
NEGATIONS = frozenset({"not", "n't", "never"})

_TAGS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "PRON": "PRP PRP$ WP WP$ WDT EX",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS WRB",
    "ADP": "IN RP",
    "DET": "DT PDT",
    "NUM": "CD",
    "CCONJ": "CC",
    "PART": "TO POS",
    "INTJ": "UH",
    "SYM": "$ # SYM",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
}
_POS = {tag: pos for pos, tags in _TAGS.items() for tag in tags.split()}
_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'m", "'re", "'s"}


def universal_pos(form: str, tag: str, relation: str) -> str:
    """The part of speech, with the exceptions that spaCy's English pipelines make."""
    pos = _POS.get(tag, "X")
    if pos == "VERB" and (relation in ("aux", "auxpass") or form.lower() in _BE):
        return "AUX"
    if tag in ("DT", "WDT"):
        return "DET" if relation in ("det", "quantmod") else "PRON"
    if tag == "IN" and relation == "mark":
        return "SCONJ"
    return "PART" if tag == "RB" and form.lower() in ("not", "n't") else pos


def default_lemma(form: str, tag: str) -> str:
    """A stand-in where no lemma is given. Only "be" is told from its forms."""
    if tag.startswith("VB") and form.lower() in _BE:
        return "be"
    return form if tag.startswith("NNP") or form == "I" else form.lower()
