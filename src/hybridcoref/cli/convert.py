"""`hybridcoref convert`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hybridcoref.cli.common import Encoding, notify
lazy from hybridcoref.corpora import read_corpus, write_corpus


class CorpusFormat(StrEnum):
    muc = "muc"
    conll = "conll"
    conllu = "conllu"
    jsonl = "jsonl"
    brat = "brat"


def convert(
    corpus: Annotated[list[Path], typer.Argument(help="Corpus files or folders.")],
    format: Annotated[
        CorpusFormat, typer.Option(case_sensitive=False, help="The format to write.")
    ],
    output: Annotated[Path, typer.Option(help="The folder to write into.")],
    encoding: Encoding = "utf-8",
) -> None:
    """Rewrite a corpus in another format, and report what that cannot hold."""
    documents = read_corpus(corpus, encoding)
    write_corpus(documents, format.value, output, gold=True, inputs=corpus)
    notify(f"Wrote {len(documents)} document{'s' * (len(documents) != 1)} to {output}")
