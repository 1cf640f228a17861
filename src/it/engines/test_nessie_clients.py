"""Engines with the settings that they have for Nessie. The script "run" starts this."""
import json
import os
import unittest
import urllib.request

import manual
from programs import EngineTest

PAGE = "moving-from-nessie.md"


class NessieClients(EngineTest):
    """Each Spark adds a row to one table. Each Trino copies that table, and adds a row to the copy."""

    def test_1_spark_on_v1(self):
        self.write_audit_publish(manual.blocks("Spark", PAGE)[0], rows_before=0)

    def test_2_spark_on_v2(self):
        self.write_audit_publish("".join(manual.blocks("Spark", PAGE)[:2]), rows_before=1)

    def test_3_trino_434_on_v1(self):
        query = self.start_trino(manual.blocks("Trino", PAGE)[0])
        self.check_trino("old", lambda statements: [query(each) for each in statements])

    def test_4_trino_483_on_v2(self):
        settings = manual.properties("".join(manual.blocks("Trino", PAGE)))
        self.check_trino("new", lambda statements: self.trino_483({"lake": settings}, statements))

    def write_audit_publish(self, settings, rows_before):
        statements = manual.blocks("Spark", PAGE)[2].splitlines()
        results = self.spark(manual.properties(settings), statements)

        on_branch, on_main, published = (rows[0] for sql, rows in zip(statements, results) if sql.startswith("SELECT"))
        self.assertEqual([on_branch, on_main, published], [rows_before + 1, rows_before, rows_before + 1])

    def check_trino(self, schema, run):
        before, *_, tables, schemas, after = run(
            [
                "SELECT count(*) FROM lake.sales.orders",
                f"CREATE SCHEMA lake.{schema}",
                f"CREATE SCHEMA lake.{schema}_gone",
                f"DROP SCHEMA lake.{schema}_gone",
                f"CREATE TABLE lake.{schema}.draft AS SELECT * FROM lake.sales.orders",
                f"INSERT INTO lake.{schema}.draft VALUES ('buoy')",
                f"ALTER TABLE lake.{schema}.draft RENAME TO lake.{schema}.copy",
                f"SHOW TABLES FROM lake.{schema}",
                "SHOW SCHEMAS FROM lake",
                f"SELECT count(*) FROM lake.{schema}.copy",
            ]
        )

        self.assertEqual([before, tables, after], [[2], ["copy"], [3]])
        self.assertLessEqual({"sales", schema}, set(schemas))
        self.assertNotIn(f"{schema}_gone", schemas)
        with urllib.request.urlopen(f"{os.environ['REFCACHE_URL']}/api/v2/trees/main/contents/{schema}.copy", timeout=30) as answer:
            self.assertEqual(json.load(answer)["content"]["type"], "ICEBERG_TABLE")


if __name__ == "__main__":
    unittest.main(verbosity=2)
