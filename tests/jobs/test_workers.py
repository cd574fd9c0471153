"""One job, several jobs and Dask give the same results, also when processes are killed."""

import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from itertools import count, islice
from pathlib import Path

import psutil
import pytest
from distributed import Client

from hybridcoref import HybridcorefError
from hybridcoref.collection import writing
from hybridcoref.profile import SHIPPED
from hybridcoref.resolver import Resolver, assemble, from_bytes

TEXT = "Big Blue grew. IBM hired Maria, and she left."
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="workers must inherit a patch")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def after_first_result(monkeypatch, action):
    first_text, calls = writing._first_text, count()

    def spy(result):
        if next(calls) == 0:
            action()
        return first_text(result)

    monkeypatch.setattr(writing, "_first_text", spy)


@pytest.fixture
def command(records, own_rules, monkeypatch):
    """With the user's own rules and model, and more batches than workers are sent at once."""
    monkeypatch.setattr("hybridcoref.analysis.parsing.BATCH_TEXTS", 1)
    Path("model").mkdir()
    Path("model/profile.yaml").write_text("extends: default\n")
    shutil.copy(SHIPPED / "muc/model.npz", "model")
    return "resolve", records, "--format", "jsonl", "--rules", own_rules, "--profile", "model"


def test_a_pickled_resolver_needs_none_of_the_users_files(command, own_rules):
    resolver = assemble("model", own_rules, entities=[{"name": "Maria"}], min_confidence=0.1)
    shutil.rmtree("model")
    shutil.rmtree("mine")
    assert pickle.loads(pickle.dumps(resolver))(TEXT) == resolver(TEXT)
    with pytest.raises(HybridcorefError, match="damaged"):
        from_bytes(resolver.to_bytes()[:-30])


def test_two_jobs_with_one_killed(run, command, monkeypatch):
    alone = run(*command).out
    after_first_result(monkeypatch, lambda: multiprocessing.active_children()[0].kill())
    assert "link blue" in alone
    assert run(*command, "--jobs", 2).out == alone


def test_spawned_jobs(own_rules, monkeypatch):
    spawning = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda _: spawning)
    resolver = assemble(rules=own_rules)
    (document,) = resolver.pipe([TEXT], jobs=2)
    assert (document, document.rewrite()) == (resolver(TEXT), resolver(TEXT).rewrite())


@needs_fork
def test_a_text_that_kills_its_worker_is_singled_out(resolver, monkeypatch):
    resolve, errors = Resolver.case, []
    fatal = lambda self, d, *rest: os._exit(9) if "bad" in d.text else resolve(self, d, *rest)  # noqa: E731
    monkeypatch.setattr(Resolver, "case", fatal)
    done = resolver.pipe(["one", "bad", "two"], jobs=2, on_error=errors.append)
    assert [document.text for document in done] == ["one", "two"]
    assert list(map(str, errors)) == ["text 2: document '': its worker died. Is memory short?"]
    with pytest.raises(HybridcorefError, match="text 1"):
        list(resolver.pipe(["bad"], jobs=2))


@pytest.mark.parametrize("jobs", [1, 2])
def test_pipe_reads_only_a_little_ahead(resolver, records, jobs):
    numbers = count()
    documents = resolver.pipe((f"Text {n}" for n in numbers), jobs)
    assert [document.text for document in islice(documents, 2)] == ["Text 0", "Text 1"]
    assert next(numbers) < 30


def test_a_run_that_is_killed_leaves_no_workers_and_resumes(run):
    lines = "".join(f'{{"text": "Maria left, and she ran.{" " * 20_000}"}}\n' for _ in range(12))
    arguments = ["resolve", "-", "--format", "jsonl", "--output", "out.jsonl"]
    program = [Path(sys.executable).with_name("hybridcoref"), *arguments, "--jobs", "2"]
    with subprocess.Popen(program, stdin=subprocess.PIPE) as process:
        process.stdin.write(lines.encode())  # and is left open, so the run cannot end
        process.stdin.flush()
        wait_for(lambda: any(b"\n" in path.read_bytes() for path in Path().rglob("journal")))
        workers = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGKILL)
    assert len(workers) >= 2
    wait_for(lambda: all(map(has_ended, workers)))
    assert "Resuming after" in run(*arguments, stdin=lines).err
    assert Path("out.jsonl").read_text() == run(*arguments[:-2], stdin=lines).out


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler and two workers on loopback, in a folder without the user's files."""
    folder = tmp_path_factory.mktemp("dask")
    dask = Path(sys.executable).with_name("dask")
    common = ["--host", "127.0.0.1", "--scheduler-file", folder / "scheduler.json"]
    common += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--no-nanny", "--nthreads", "2"]
    commands = ["scheduler", "--port", "0"], worker, worker
    started = [subprocess.Popen([dask, *words, *common], cwd=folder) for words in commands]
    try:
        wait_for((folder / "scheduler.json").exists)
        with Client(scheduler_file=str(folder / "scheduler.json"), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_dask_with_a_worker_killed(run, command, cluster, resolver, monkeypatch):
    (client, workers), alone = cluster, run(*command).out
    remote = *command, "--scheduler", client.scheduler.address
    assert run(*remote).out == alone
    after_first_result(monkeypatch, workers[0].kill)
    assert run(*remote).out == alone
    assert workers[0].wait() == -signal.SIGKILL
    assert list(resolver.pipe([TEXT], client=client)) == [resolver(TEXT)]


def test_a_bad_scheduler_address(run):
    outcome = run("resolve", "-", "--scheduler", "nonsense://127.0.0.1:1", stdin=TEXT)
    assert outcome.status == 2
    assert "no Dask scheduler answers" in outcome.err
