"""One run of the resolver over a stream of documents."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from hybridcoref.analysis.parsing import batches
from hybridcoref.analysis.pipeline import pipeline_version
from hybridcoref.collection.journal import journaled
from hybridcoref.collection.rendering import Rendered, Renderer
from hybridcoref.collection.writing import Join, Output, print_results
from hybridcoref.corpora.formats import Losses
from hybridcoref.corpora.writing import report_losses
from hybridcoref.document import Document
from hybridcoref.errors import DocumentError
from hybridcoref.parallel import Batch, Results, resolve_batches
lazy from hybridcoref.resolver import Resolver


@dataclass(frozen=True)
class Job:
    resolver: Resolver
    renderer: Renderer
    join: Join
    report: Callable[[str], None]  # is told of each document that fails
    jobs: int = 1
    scheduler: str | None = None

    def run(self, documents: Iterable[Document], output: Output | None) -> None:
        if output is None:
            print_results(self._sound(self._resolved(batches(documents))), self.join)
            return
        with output.journal() as journal:
            results = journaled(journal, self._settings(), batches(documents), self._resolved)
            output.write(self._sound(results), self.join, self.report)

    def _resolved(self, work: Iterable[Batch]) -> Iterator[Results[Rendered]]:
        workers = self.resolver.workers(self.jobs, self.scheduler)
        return resolve_batches(self.resolver, self.renderer, work, workers)

    def _settings(self) -> bytes:
        """All that the results depend on, besides the documents."""
        pipeline = pipeline_version(self.resolver.profile.pipeline)
        options = pipeline, self.resolver.min_confidence, self.renderer
        return self.resolver.to_bytes() + repr(options).encode()

    def _sound(self, finished: Iterable[Results[Rendered]]) -> Iterator[Rendered]:
        losses = Losses()
        for results in finished:
            for result in results:
                if isinstance(result, DocumentError):
                    self.report(str(result))
                else:
                    losses.update(result.losses)
                    yield result
        report_losses(losses, self.renderer.format)
