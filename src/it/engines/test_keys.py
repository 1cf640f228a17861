"""Engines sign in with a built-in key that may write the namespace sales. The script "run" starts this."""
import os
import unittest

import manual
import pyarrow as pa
from programs import FAILS, EngineTest
from pyiceberg.catalog import load_catalog

URL = os.environ["REFCACHE_URL"] + "/iceberg/main"
CREDENTIAL = "etl:" + os.environ["KEY"]


def documented(engine, index):
    """The engine's own settings, and the lines for keys."""
    lines = manual.blocks("Give an engine its key", "../operate/keys.md")[index].replace("etl:refcache_key_...", CREDENTIAL)
    return manual.properties(manual.blocks(engine)[0] + lines)


class Keys(EngineTest):
    def setUp(self):
        super().setUp()
        self.catalog = load_catalog(uri=URL, credential=CREDENTIAL)
        self.catalog.create_namespace_if_not_exists("sales")

    def test_pyiceberg(self):
        rows = pa.table({"engine": ["python"]})
        self.catalog.create_table("sales.python", rows.schema).append(rows)

        self.assertEqual(self.rows("sales.python"), ["python"])
        with self.assertRaisesRegex(Exception, "CREATE_ENTITY"):
            self.catalog.create_namespace("people")
        with self.assertRaisesRegex(Exception, "no key of this catalog"):
            load_catalog(uri=URL, credential=CREDENTIAL + "0")

    def test_spark_3(self):
        self.check_spark(self.spark, "three")

    def test_spark_4(self):
        self.check_spark(self.spark_4, "four")

    def check_spark(self, run, name):
        settings = documented("Spark", 1) | {"spark.sql.catalog.lake.uri": URL}
        settings["spark.sql.extensions"] = settings["spark.sql.extensions"].split(",")[0]
        *_, denied = run(settings, [f"CREATE TABLE lake.sales.{name} AS SELECT 'spark' AS engine", f"{FAILS}CREATE NAMESPACE lake.people"])

        self.assertEqual(self.rows(f"sales.{name}"), ["spark"])
        self.assertIn("CREATE_ENTITY", denied)

    def test_trino_483(self):
        settings = documented("Trino", 2) | {"iceberg.rest-catalog.uri": URL}
        *_, denied = self.trino_483({"lake": settings}, ["CREATE TABLE lake.sales.trino AS SELECT 'trino' AS engine", f"{FAILS}CREATE SCHEMA lake.people"])

        self.assertEqual(self.rows("sales.trino"), ["trino"])
        self.assertIn("CREATE_ENTITY", denied)

    def rows(self, table):
        return self.catalog.load_table(table).scan().to_arrow().column("engine").to_pylist()


if __name__ == "__main__":
    unittest.main(verbosity=2)
