"""The code blocks of docs/engines.md, pointed at the servers of this run."""
import os
import re
from pathlib import Path

PAGE = Path(__file__).parents[3] / "docs" / "engines.md"


def blocks(heading):
    section = PAGE.read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    for written, variable in (
        ("http://localhost:19120", "REFCACHE_URL"),
        ("http://localhost:9100", "MINIO_URL"),
        ("ACCESS_KEY", "MINIO_KEY"),
        ("SECRET_KEY", "MINIO_SECRET"),
    ):
        section = section.replace(written, os.environ[variable])
    return re.findall(r"(?ms)^```\w+\n(.*?)^```", section)


def pyiceberg_catalog():
    names = {}
    exec(blocks("PyIceberg")[0], names)
    return names["catalog"]
