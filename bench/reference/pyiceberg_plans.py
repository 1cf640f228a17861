"""Prints the milliseconds of PyIceberg's plans for one id each. The arguments are the table, its highest id, the seconds to go on for, and the catalog's properties."""
import random
import sys
import time

from pyiceberg.catalog import load_catalog
from pyiceberg.expressions import EqualTo


def main(name: str, ids: str, seconds: str, *settings: str) -> None:
    table = load_catalog("lake", **dict(setting.split("=", 1) for setting in settings)).load_table(name)
    times: list[float] = []
    start = time.monotonic()
    while len(times) < 4 or time.monotonic() - start < float(seconds):
        began = time.monotonic()
        tasks = list(table.scan(EqualTo("id", random.randrange(int(ids)))).plan_files())
        times.append(1000 * (time.monotonic() - began))
        if len(tasks) != 1:
            sys.exit(f"The plan has {len(tasks)} files.")
    print(times)


main(*sys.argv[1:])
