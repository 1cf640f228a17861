"""PyIceberg's reads give the same rows whether it plans them or the server does. PyIcebergIT runs this."""
import unittest
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import manual
import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg.expressions import EqualTo, GreaterThan, In, LessThan
from pyiceberg.manifest import DataFile, FileFormat
from pyiceberg.typedef import Record
from pyiceberg.types import StringType

MIDNIGHT = datetime(2027, 1, 1, tzinfo=timezone.utc)
FILTERS = [
    "true", "id = 7", "id in (1, 30, 99)", "id >= '35'", "not (id < 20) and id != 25",
    "part = 1", "part < 2", "part != 1", "part is null", "part not in (1, 5)", "part = 2 or id = 3",
    "day = '2027-01-02'", EqualTo("day", date(2027, 1, 1)),
    "ts >= '2027-01-01T02:00:00+01:00'", LessThan("ts", MIDNIGHT + timedelta(minutes=45)), GreaterThan("clock", time(0, 30)),
    "price > 0.25", In("price", [Decimal("0.01"), Decimal("0.30")]),
    "ratio > 2.5", "ratio is nan", "ratio is not nan", "single <= 0.5",
    "note like 'n1%'", "note not like 'n1%'", EqualTo("raw", b"12"), "flag = true", "nest.x = 4",
]


def rows(ids):
    return pa.table({
        "id": ids,
        "part": pa.array([n % 3 or None for n in ids], pa.int32()),
        "day": [date(2027, 1, 1 + n % 2) for n in ids],
        "ts": [MIDNIGHT + timedelta(minutes=5 * n) for n in ids],
        "clock": [time(0, n) for n in ids],
        "price": pa.array([Decimal(n) / 100 for n in ids], pa.decimal128(9, 2)),
        "ratio": [float("nan") if n % 10 == 0 else n / 7 for n in ids],
        "single": pa.array([n / 10 for n in ids], pa.float32()),
        "note": [f"n{n}" for n in ids],
        "raw": [str(n).encode() for n in ids],
        "flag": [n > 30 for n in ids],
        "nest": [{"x": n} for n in ids],
    })


class Planning(unittest.TestCase):
    def setUp(self):
        self.catalog = manual.pyiceberg_catalog()
        self.planning = manual.pyiceberg_catalog()
        self.planning.properties["rest-scan-planning-enabled"] = "true"
        self.assertTrue(self.planning.supports_server_side_planning())
        self.name = (self.id().split(".")[-1], "t")
        self.catalog.create_namespace(self.name[0])

    def same(self, row_filter="true", **options):
        own, planned = (each.load_table(self.name).scan(row_filter, **options) for each in (self.catalog, self.planning))
        expected, found = (sorted(map(repr, scan.to_arrow().to_pylist())) for scan in (own, planned))
        self.assertEqual(found, expected, row_filter)
        self.assertEqual(planned.count(), len(expected), row_filter)
        return len(found)

    def test_filters_over_evolved_partitions(self):
        table = self.catalog.create_table(self.name, rows([1]).schema)
        table.append(rows(list(range(0, 10))))
        first = table.current_snapshot().snapshot_id
        table.update_spec().add_identity("part").add_identity("day").commit()
        table.append(rows(list(range(10, 30))))
        table.update_spec().remove_field("day").commit()
        table.append(rows(list(range(30, 40))))
        table.delete("id = 11")
        for row_filter in FILTERS:
            with self.subTest(row_filter):
                self.assertGreater(self.same(row_filter), 0)
        self.assertEqual(self.same("ID = 7", case_sensitive=False), 1)
        table.update_schema().rename_column("note", "remark").add_column("more", StringType()).commit()
        self.assertEqual(self.same("remark = 'n5' and more is null"), 1)
        self.assertEqual(self.same("id > 4", snapshot_id=first), 5)

    def test_a_table_that_was_loaded_before_a_name_changed_its_column(self):
        pair = pa.table({"x": [1, 3], "y": [20, 30]})
        table = self.catalog.create_table(self.name, pair.schema)
        table.append(pair)
        earlier = self.planning.load_table(self.name)
        table.update_schema().rename_column("x", "old").commit()
        table.update_schema().rename_column("y", "x").commit()
        self.assertEqual(earlier.scan("x = 1").to_arrow().to_pylist(), [{"x": 1, "y": 20}])
        self.assertEqual(self.same("x = 30"), 1)

    def test_a_column_that_only_the_partition_has(self):
        table = self.catalog.create_table(self.name, pa.schema([("id", pa.int64()), ("day", pa.date32())]))
        table.update_spec().add_identity("day").commit()
        mapping = table.schema().name_mapping.model_dump_json()
        with table.transaction().set_properties({"schema.name-mapping.default": mapping}) as change, change.update_snapshot().fast_append() as append:
            for day in (20_000, None):
                file = table.io.new_output(f"{table.location()}/data/{day}.parquet")
                with file.create() as out:
                    pq.write_table(pa.table({"id": [1]}), out)
                append.append_data_file(DataFile.from_args(
                    content=0, file_path=file.location, file_format=FileFormat.PARQUET, partition=Record(day), record_count=1, file_size_in_bytes=len(file)))
        self.assertEqual(self.same(), 2)
        self.assertCountEqual(self.planning.load_table(self.name).scan().to_arrow()["day"].to_pylist(), [date(2024, 10, 4), None])

    def test_a_partition_of_fixed_bytes(self):
        codes = pa.table({"code": pa.array([b"\x04a", b"\x04b"], pa.binary(2))})
        table = self.catalog.create_table(self.name, codes.schema)
        table.update_spec().add_identity("code").commit()
        table.append(codes)
        self.assertEqual(self.same(EqualTo("code", b"\x04b")), 1)


if __name__ == "__main__":
    unittest.main()
