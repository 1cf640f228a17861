"""The data that scenarios work on: Iceberg tables, a thousand to a namespace."""
import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace

from . import api
from .api import Endpoint

PER_NAMESPACE = 1000
SAMPLE = 1000
EMPTY_HASH = "2e1cfa82b035c26cbbbdae632cea070514eb8b773f616aaeaf668e2f0be8f10d"

_branch_numbers = itertools.count(1)


@dataclass(frozen=True)
class Tables:
    branch: str
    commit: str
    """The commit that completed the load."""
    ids: dict[str, str]
    """The content ids of a thousand tables, spread evenly over all, by key."""

    def fork(self, endpoint: Endpoint) -> "Tables":
        """The same tables on a new branch, which the caller may change."""
        return replace(self, branch=new_branch(endpoint, self.commit))


def new_branch(endpoint: Endpoint, commit: str) -> str:
    name = f"work-{next(_branch_numbers)}"
    endpoint.send(api.create_ref(name, "branch", commit)).json()
    return name


def table_key(number: int) -> str:
    return f"sales{number // PER_NAMESPACE:04}.table{number:07}"


def metadata_location(key: str) -> str:
    return f"s3://warehouse/{key}/metadata/00001-5f0c1e9a-7d42-4b6e-9a31-c8e2d4f6a0b7.metadata.json"


def put_table(key: str, location: str, snapshot: int, content_id: str | None = None) -> object:
    content = {
        "type": "ICEBERG_TABLE",
        "metadataLocation": location,
        "snapshotId": snapshot,
        "schemaId": 0,
        "specId": 0,
        "sortOrderId": 0,
    } | ({"id": content_id} if content_id else {})
    return {"type": "PUT", "key": {"elements": key.split(".")}, "content": content}


def load_tables(
    endpoint: Endpoint,
    count: int,
    per_commit: int = 10_000,
    location: Callable[[str], str] = metadata_location,
) -> Tables:
    branch, tip = new_branch(endpoint, EMPTY_HASH), EMPTY_HASH
    sample = {table_key(number) for number in range(0, count, max(1, count // SAMPLE))}
    ids = {}
    for first in range(0, count, per_commit):
        operations: list[object] = []
        for number in range(first, min(count, first + per_commit)):
            key = table_key(number)
            if number % PER_NAMESPACE == 0:
                elements = key.split(".")[:1]
                namespace: object = {"type": "NAMESPACE", "elements": elements}
                operations.append(
                    {"type": "PUT", "key": {"elements": elements}, "content": namespace}
                )
            operations.append(put_table(key, location(key), snapshot=0))
        answer = endpoint.send(api.commit(branch, tip, operations)).json()
        tip = answer["targetBranch"]["hash"]
        for added in answer["addedContents"]:
            if (key := ".".join(added["key"]["elements"])) in sample:
                ids[key] = added["contentId"]
    return Tables(branch, tip, dict(sorted(ids.items())))
