"""Parses written by hand, so that unit tests do not move when spaCy's model does.

    parse("Omar/NNP/nsubj/1//PERSON blamed/VBD/ROOT//blame him/PRP/dobj/1 ././punct/1")

A word is FORM/TAG/RELATION/HEAD/LEMMA/ENTITY, and the last three may be empty or left out.
HEAD counts from 0 within the sentence, and a root has none. Each argument is a sentence, and so is
each part between " | ". An empty argument starts a paragraph. Neighbours with the same ENTITY are
one name, unless the second is written "B-PERSON". The text is the forms with a space between them,
except before closing punctuation and clitics.
"""

import numpy as np

from hybridcoref.analysis.parse import Parse
from hybridcoref.analysis.tagset import default_lemma, universal_pos

GLUED = {".", ",", ";", ":", "?", "!", ")", "'s", "n't"}


def parse(*sources):
    text, rows, paragraph, gap = "", [], 0, ""
    sentences = [sentence for source in sources for sentence in source.split(" | ")]
    for number, sentence in enumerate(sentences):
        if not sentence:
            paragraph, gap = paragraph + 1, "\n\n"
        first, previous, entity = len(rows), "", -1
        for word in sentence.split():
            form, tag, relation, head, lemma, name = [*word.split("/"), "", "", ""][:6]
            text += form if form in GLUED and gap == " " else gap + form
            entity = -1 if not name else entity if name == previous else len(rows)
            previous, gap = name.removeprefix("B-"), " "
            rows.append(
                {
                    "starts": len(text) - len(form),
                    "ends": len(text),
                    "forms": form,
                    "lemmas": lemma or default_lemma(form, tag),
                    "pos": universal_pos(form, tag, relation),
                    "tags": tag,
                    "relations": relation,
                    "heads": first + int(head) if head else -1,
                    "sentences": number - paragraph,
                    "paragraphs": paragraph,
                    "entity_types": previous,
                    "entities": entity,
                }
            )
    strings = ("forms", "lemmas", "pos", "tags", "relations", "entity_types")
    numbers = ("starts", "ends", "heads", "sentences", "paragraphs", "entities")
    return Parse(
        text,
        **{name: [row[name] for row in rows] for name in strings},
        **{name: np.array([row[name] for row in rows], dtype=np.intp) for name in numbers},
    )
