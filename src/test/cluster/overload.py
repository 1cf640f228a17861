"""Asks one node for more than its memory holds, and prints how often each outcome came, as JSON.

Usage: overload.py HOST CLIENTS SECONDS
"""
import json
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from uuid import uuid4


class Client:
    def __init__(self, host: str) -> None:
        self.connection = HTTPConnection(host, 19120, timeout=60)
        self.outcomes: Counter[str] = Counter()

    def call(self, path: str, body: object = None) -> bytes:
        """The answer, or nothing unless it is a 200."""
        try:
            self.connection.request(
                "GET" if body is None else "POST",
                "/api/v2/trees" + path,
                None if body is None else json.dumps(body),
                {"Content-Type": "application/json"},
            )
            response = self.connection.getresponse()
            answer = response.read()
            self.outcomes[str(response.status)] += 1
            if response.status == 200:
                return answer
        except (OSError, HTTPException) as failure:
            self.outcomes[type(failure).__name__] += 1
            self.connection.close()
        time.sleep(0.2)
        return b""

    def run(self, until: float) -> Counter[str]:
        """Commits 200 tables at a time to a branch of its own, and lists all that it holds."""
        branch = f"load-{uuid4()}"
        head = ""
        while time.monotonic() < until:
            if not head:
                main = self.call("/main")
                made = main and self.call(f"?name={branch}&type=BRANCH", json.loads(main)["reference"])
                head = json.loads(made)["reference"]["hash"] if made else ""
                continue
            commit = {"commitMeta": {"message": "load"}, "operations": [put() for _ in range(200)]}
            if landed := self.call(f"/{branch}@{head}/history/commit", commit):
                head = json.loads(landed)["targetBranch"]["hash"]
            self.call(f"/{branch}/entries?content=true")
            self.call(f"/{branch}/history?fetch=ALL")
        return self.outcomes


def put() -> dict[str, object]:
    ids = dict.fromkeys(["snapshotId", "schemaId", "specId", "sortOrderId"], 1)
    table: dict[str, object] = {"type": "ICEBERG_TABLE", "metadataLocation": "s3://other/" + uuid4().hex * 8, **ids}
    return {"type": "PUT", "key": {"elements": [f"t{uuid4().hex}"]}, "content": table}


def main(host: str, clients: str, seconds: str) -> None:
    until = time.monotonic() + int(seconds)
    with ThreadPoolExecutor(int(clients)) as pool:
        outcomes = pool.map(lambda _: Client(host).run(until), range(int(clients)))
        print(json.dumps(sum(outcomes, Counter[str]())))


main(*sys.argv[1:])
