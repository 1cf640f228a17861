"""The scenarios, in the order in which they run.

A scenario is a function of a `Lab`, with a one-line docstring for --help, and a line below. It
takes servers from the lab, measures with `lab.compare` or `lab.record`, and states its targets
with `lab.target`. reads.py has the shortest examples.
"""
from collections.abc import Callable

from ..lab import Lab
from . import cluster, cold, commits, growth, lifecycle, memory, reads, signed_in, start, tier
from . import busy, delays, everyday, iceberg, planning, table_files, upkeep, usage, warm_start

# Start comes first because it discards warm servers, and large data last because PostgreSQL
# goes on writing and vacuuming it.
SCENARIOS: dict[str, Callable[[Lab], None]] = {
    "start": start.start,
    "first-seconds": start.first_seconds,
    "read-ref": reads.read_ref,
    "read-missing-ref": reads.read_missing_ref,
    "read-table": reads.read_table,
    "read-table-v1": reads.read_table_v1,
    "post-contents": reads.post_contents,
    "list-entries": reads.list_entries,
    "queries-per-read": reads.queries_per_read,
    "signed-in-reads": signed_in.signed_in_reads,
    "usage-cost": usage.usage_cost,
    "one-writer": commits.one_writer,
    "16-writers": commits.sixteen_writers,
    "record-cost": everyday.record_cost,
    "server-commands": everyday.server_commands,
    "busy-branch": busy.busy_branch,
    "load-table": iceberg.load_table,
    "load-large-table": iceberg.load_large_table,
    "load-vended": iceberg.load_vended,
    "load-granted": iceberg.load_granted,
    "commit-table": iceberg.commit_table,
    "one-hot-table": iceberg.one_hot_table,
    "busy-lake": busy.busy_lake,
    "three-nodes": cluster.three_nodes,
    "cluster-commits": cluster.cluster_commits,
    "64-writers": cluster.sixty_four_writers,
    "stale-reads": cluster.stale_reads,
    "eight-nodes": cluster.eight_nodes,
    "node-count": cluster.node_count,
    "warm-tier": tier.warm_tier,
    "far-commit": delays.far_commit,
    "far-warm-tier": delays.far_warm_tier,
    "warm-start": warm_start.warm_start,
    "many-tags": cold.many_tags,
    "many-merges": cold.many_merges,
    "deep-history": cold.deep_history,
    "key-count": growth.key_count,
    "small-heap": memory.small_heap,
    "plan-scan": planning.plan_scan,
    "plan-pyiceberg": planning.plan_pyiceberg,
    "merge-table": table_files.merge_table,
    "branch-age": table_files.branch_age,
    "many-tables": table_files.many_tables,
    "gc": table_files.collect,
    "large-metadata": upkeep.large_metadata,
    "soak": upkeep.soak,
    "move-in": upkeep.move_in,
    "gc-month": upkeep.gc_month,
    "gc-million": upkeep.gc_million,
    "long-history": lifecycle.long_history,
    "commands": lifecycle.commands,
    "command-limits": lifecycle.command_limits,
}

# The others start a second cluster or load much data, and take minutes each.
DEFAULT = [
    "start",
    "read-ref",
    "read-missing-ref",
    "read-table",
    "post-contents",
    "list-entries",
    "queries-per-read",
    "one-writer",
    "16-writers",
    "busy-branch",
    "64-writers",
]
