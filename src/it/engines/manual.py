"""The code blocks of the manual, pointed at the servers of this run."""
import os
import re
from pathlib import Path

DOCS = Path(__file__).parents[3] / "docs" / "start"


def blocks(heading, page="engines.md"):
    section = (DOCS / page).read_text().split(f"## {heading}\n")[1].split("\n##")[0]
    for written, variable in (
        ("http://localhost:19120", "REFCACHE_URL"),
        ("http://localhost:9100", "MINIO_URL"),
        ("ACCESS_KEY", "MINIO_KEY"),
        ("SECRET_KEY", "MINIO_SECRET"),
        ("https://login.example.com/realms/data/protocol/openid-connect/token", "TOKEN_URL"),
    ):
        section = section.replace(written, os.environ.get(variable, written))
    return re.findall(r"(?ms)^```\w+\n(.*?)^```", section)


def properties(block):
    return dict(line.split("=", 1) for line in block.splitlines())


def pyiceberg_catalog():
    names = {}
    exec(blocks("PyIceberg")[0], names)
    return names["catalog"]
