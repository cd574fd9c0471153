"""`hybridcoref train`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hybridcoref.cli import scores_view as view
from hybridcoref.cli.common import Encoding, Json, notify, progress
from hybridcoref.cli.corpus import parsed, profile_for
from hybridcoref.cli.options import Corpora, ProfileOption, RulesOption, ThesaurusOption
from hybridcoref.errors import InputError
lazy from hybridcoref.corpora import read_corpus
lazy from hybridcoref.encoder.training import EncoderTrainer
lazy from hybridcoref.profile import CHOICES, read_profile, rule_sources, with_thesaurus
lazy from hybridcoref.training.folder import check_output, write_folder
lazy from hybridcoref.training.trainer import Trainer


def train(
    corpus: Corpora,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder for the trained profile.")
    ] = None,
    profile: ProfileOption = None,
    rules: RulesOption = None,
    thesaurus: ThesaurusOption = None,
    learner: Annotated[
        str | None,
        typer.Option(help="In place of the profile's: ranking, mlp, maxent, svm, tree, rules."),
    ] = None,
    also: Annotated[
        list[Path] | None,
        typer.Option(metavar="CORPUS", help="Learn from a corpus of other conventions too."),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(metavar="N", help="Cross-validate, and print the score.")
    ] = None,
    as_json: Json = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Fit a scorer to a corpus. The output folder then works as a profile."""
    if output is None and folds is None:
        raise InputError("Give --output DIR for the model, or --folds N for a score alone")
    if learner not in (None, *CHOICES["learner"]):
        raise InputError(f"--learner must be one of {', '.join(CHOICES['learner'][:-1])}")
    if output:
        check_output(output)
    keys = read_corpus(corpus, encoding)
    settings = with_thesaurus(read_profile(profile_for(keys, profile)), thesaurus)
    if learner not in (None, settings.learner):
        settings = replace(settings, learner=str(learner), learner_options={}, scorer="")
    added = [path for path in rule_sources(settings, rules or ()) if isinstance(path, Path)]
    trainer = Trainer(settings, added, progress)
    trainer.check(keys, folds)
    if settings.encoder and folds is not None:
        raise InputError("--folds would train an encoder for each fold. Use --profile default")
    encoder = EncoderTrainer(settings, 1 + len(also or ()), progress) if settings.encoder else None
    corpora = [keys, *(read_corpus([path], encoding) for path in also or ())]
    main, *others = (parsed(documents, settings.pipeline) for documents in corpora)
    if folds is not None:
        report = view.measure(keys, trainer.cross_validate(main, folds, others))
        view.show(report.signed(profile=settings.name, folds=str(folds)), as_json=as_json)
    if output:
        data = [str(path) for path in [*corpus, *(also or ())]]
        trained = trainer.train(main, others)
        if encoder:
            encoder.train(trained.program, [main, *others], output)
        write_folder(trained, added, output, data)
        notify(f"Trained. Use it with --profile {output}")
