"""Requests on an empty cache, whose cost must follow the change and not the repository."""
import itertools
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Any
from urllib.parse import quote

from .. import api
from ..api import TREES, Request
from ..deployments import Refcache
from ..driver import Client, drive
from ..errors import require
from ..lab import Lab
from ..results import Figure
from ..tables import EMPTY_HASH, Tables, metadata_location, new_branch, put_table
from .commits import writers_on

SAMPLES = 5
LOADERS = 16
MERGERS = 4
MERGED_KEYS = 45


Case = tuple[Request, Callable[[Any], object]]
"""A request, and the check of its answer."""


class ColdTimer:
    """Times requests of one kind, each after a flush. PostgreSQL's buffers stay warm."""

    def __init__(self, lab: Lab, server: Refcache, work: str) -> None:
        self._lab = lab
        self._server = server
        self._work = f"{work}, cold"
        self._milliseconds: list[float] = []
        self._queries: list[float] = []
        lab.profile(server)

    def measure(self, request: Request, is_right: Callable[[Any], object]) -> None:
        server = self._server
        with closing(server.api.connect()) as connection:
            connection.connect()
            server.flush()
            before = server.data_queries()
            start = time.perf_counter()
            response = server.api.send_on(connection, request)
            self._milliseconds.append(1000 * (time.perf_counter() - start))
        self._queries.append(server.data_queries() - before)
        require(is_right(response.json()), f"{self._work}: wrong answer {response.body[:400]!r}")
        require(self._queries[-1] > 0, f"{self._work}: no query was made.")

    def record(self) -> Figure:
        figure = self._lab.record(self._work, self._server.name, "ms", *self._milliseconds)
        self._lab.record(self._work, self._server.name, "queries", *self._queries)
        return figure


def time_cold(lab: Lab, server: Refcache, work: str, cases: Iterable[Case]) -> Figure:
    timer = ColdTimer(lab, server, work)
    for case in itertools.islice(cases, 1 if lab.options.quick else None):
        timer.measure(*case)
    return timer.record()


def many_tags(lab: Lab) -> None:
    """Lists 7 branches among 38,000 tags."""
    tags = lab.size(38_000)

    def create_tags(first: int) -> Client:
        for number in range(first, tags, LOADERS):
            (yield api.create_ref(f"release-{number}", "tag", EMPTY_HASH)).json()

    with lab.own_refcache() as server:
        branches = {"main", *(new_branch(server.api, EMPTY_HASH) for _ in range(6))}
        drive([(server.api, create_tags(first)) for first in range(LOADERS)])
        request = Request("GET", f"{TREES}?filter=" + quote("refType == 'BRANCH'"))

        def is_right(answer: Any) -> bool:
            return {ref["name"] for ref in answer["references"]} == branches

        work = f"List 7 branches among {tags:,} tags"
        figure = time_cold(lab, server, work, [(request, is_right)] * SAMPLES)
    lab.target(figure.work, figure.median, "at most", 50, "ms")


def many_merges(lab: Lab) -> None:
    """A 45-key merge and an empty one, after 5,000 merges over 10,000 keys."""
    server = lab.refcache()
    merges = lab.size(5000)
    target = lab.tables(server, 10_000).fork(server.api)
    keys = list(target.ids)
    reserved, churned = keys[: SAMPLES * MERGED_KEYS], keys[SAMPLES * MERGED_KEYS :]
    merged: list[tuple[str, str]] = []

    def update(source: Tables, tip: str, changed: list[str], snapshot: int) -> Request:
        puts = [put_table(k, metadata_location(k), snapshot, source.ids[k]) for k in changed]
        return api.commit(source.branch, tip, puts)

    def keep_merging(source: Tables, own: list[str]) -> Client:
        tip = expected = source.commit
        for turn in range(merges // MERGERS):
            committed = yield update(source, tip, [own[turn % len(own)]], turn + 1)
            tip = committed.json()["targetBranch"]["hash"]
            result = (yield api.merge(target.branch, expected, source.branch, tip)).json()
            require(result["wasApplied"], "A merge was not applied.")
            expected = result["resultantTargetHash"]
            merged.append((source.branch, tip))

    def merge_of_old_fork(changed: list[str]) -> Request:
        source = target.fork(server.api)
        committed = server.api.send(update(source, source.commit, changed, 1)).json()
        tip = committed["targetBranch"]["hash"]
        return api.merge(target.branch, server.api.tip(target.branch), source.branch, tip)

    sources = [target.fork(server.api) for _ in range(MERGERS)]
    drive([(server.api, keep_merging(s, churned[i::MERGERS])) for i, s in enumerate(sources)])
    # Both merge bases lie before all those merges, where a walk of the history costs most.
    full = (
        (merge_of_old_fork(reserved[index::SAMPLES]), lambda answer: answer["wasApplied"])
        for index in range(SAMPLES)
    )
    empty = (
        (
            api.merge(target.branch, server.api.tip(target.branch), *source),
            lambda answer: answer["wasSuccessful"] and not answer.get("wasApplied"),
        )
        for source in merged[:SAMPLES]
    )
    for work, cases in ((f"Merge {MERGED_KEYS} keys", full), ("Merge nothing", empty)):
        figure = time_cold(lab, server, f"{work} after {merges:,} merges", cases)
        lab.target(figure.work, figure.median, "at most", 1000, "ms")


def deep_history(lab: Lab) -> None:
    """An expected hash, ~N and *timestamp that lie 100,000 commits back."""
    server = lab.refcache()
    depth = lab.size(100_000)
    writers = writers_on(lab, server)
    branch = writers.tables.branch
    # The start of history could be easier to reach than a commit within it.
    writers.run(LOADERS, commits=777)
    old = server.api.tip(branch)
    time.sleep(0.01)
    milliseconds = int(time.time() * 1000)
    time.sleep(0.01)
    require(not writers.run(64, commits=depth).failures, "A commit failed.")

    def reaches_old(answer: Any) -> bool:
        return bool(answer["effectiveReference"]["hash"] == old)

    def adds_table(answer: Any) -> bool:
        return len(answer["addedContents"]) == 1

    key = next(iter(writers.tables.ids))
    for work, step in (("Read at ~N", f"~{depth}"), ("Read at *timestamp", f"*{milliseconds}")):
        request = Request("GET", f"{TREES}/{branch}{step}/contents/{key}")
        time_cold(
            lab, server, f"{work}, {depth:,} commits back", [(request, reaches_old)] * SAMPLES
        )
    puts = [put_table(f"new{index}", metadata_location(key), 1) for index in range(SAMPLES)]
    cases = [(api.commit(branch, old, [put]), adds_table) for put in puts]
    time_cold(lab, server, f"Commit on a hash {depth:,} commits old", cases)
    # Any skip list stays within a few steps for each doubling of the depth.
    most = max(max(each.samples) for each in lab.outcome.figures if each.unit == "queries")
    claim = f"Queries to reach {depth:,} commits back, cold"
    lab.target(claim, most, "at most", 4 * depth.bit_length())
