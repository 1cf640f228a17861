"""Engines sign in as an engineer under the recipe "Protect main". The script "run" starts this."""
import json
import os
import unittest
import urllib.parse
import urllib.request

import manual
import pyarrow as pa
from programs import FAILS, EngineTest
from pyiceberg.catalog import load_catalog

CHECKED = os.environ["REFCACHE_URL"]

# This MinIO cannot confine credentials that write. So only this node, which skips the check, vends them.
TRUSTING = os.environ["TRUSTING_URL"]

WISH = "header.X-Iceberg-Access-Delegation"
WAYS = {
    "vended": (TRUSTING, "vended-credentials"),
    "signed": (CHECKED, "remote-signing"),
    "instead": (CHECKED, "vended-credentials"),
}
DENIED = "COMMIT_CHANGE_AGAINST_REFERENCE"


def catalog(client, branch, way="vended"):
    url, wish = WAYS[way]
    settings = {"oauth2-server-uri": os.environ["TOKEN_URL"], "credential": f"{client}:secret", WISH: wish}
    return load_catalog(uri=f"{url}/iceberg/{branch}", **settings)


def call(client, path, body=None):
    form = urllib.parse.urlencode({"grant_type": "client_credentials", "client_id": client, "client_secret": "secret"})
    with urllib.request.urlopen(os.environ["TOKEN_URL"], form.encode()) as answer:
        headers = {"Authorization": "Bearer " + json.load(answer)["access_token"], "Content-Type": "application/json"}
    with urllib.request.urlopen(urllib.request.Request(CHECKED + path, body and json.dumps(body).encode(), headers)) as answer:
        return json.load(answer)


def tip(name):
    return call("ada", f"/api/v2/trees/{name}")["reference"]


def row(text):
    return pa.table({"engine": [text]})


class Protected(EngineTest):
    """Each has a branch and a table. Main appends to that too, so that the merge must combine."""

    def setUp(self):
        super().setUp()
        self.name = self.id().split(".")[-1].removeprefix("test_")
        self.table = f"sales.{self.name}"
        catalog("ada", "main").create_table(self.table, row("").schema).append(row("first"))
        call("etl", f"/api/v2/trees?type=BRANCH&name={self.name}", tip("main"))
        catalog("ada", "main").load_table(self.table).append(row("main"))

    def test_pyiceberg(self):
        for way in WAYS:
            ours = catalog("etl", self.name, way)
            table = ours.load_table(self.table)
            table.append(row(way))
            table.append(row("gone"))
            table.delete("engine = 'gone'")
            with ours.create_table_transaction(f"{self.table}_{way}", row("").schema) as creation:
                creation.append(row(way))
            with self.assertRaisesRegex(Exception, DENIED):
                catalog("etl", "main", way).load_table(self.table).append(row("denied"))

        self.publish(WAYS)

    def test_spark_3(self):
        self.check_spark(self.spark)

    def test_spark_4(self):
        self.check_spark(self.spark_4)

    def check_spark(self, run):
        documented = manual.properties("".join(manual.blocks("Spark")[:2]).replace("CLIENT_SECRET", "secret"))
        settings = {"spark.sql.extensions": documented.pop("spark.sql.extensions").split(",")[0]}
        statements = []
        for way, (url, wish) in WAYS.items():
            for name, branch in ((way, self.name), (f"{way}_main", "main")):
                settings |= {key.replace("catalog.lake", f"catalog.{name}"): value for key, value in documented.items()}
                settings |= {f"spark.sql.catalog.{name}.uri": f"{url}/iceberg/{branch}", f"spark.sql.catalog.{name}.{WISH}": wish}
            own = f"{self.table}_{way}"
            statements += [
                f"INSERT INTO {way}.{self.table} VALUES ('{way}')",
                f"CREATE TABLE {way}.{own} TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')"
                f" AS SELECT /*+ COALESCE(1) */ * FROM VALUES ('{way}'), ('gone') AS given (engine)",
                f"INSERT INTO {way}.{own} SELECT * FROM {way}.{self.table} WHERE length(engine) > 100",
                f"DELETE FROM {way}.{own} WHERE engine = 'gone'",
                f"CALL {way}.system.rewrite_data_files(table => '{own}', options => map('rewrite-all', 'true'))",
                f"CALL {way}.system.rewrite_manifests('{own}')",
                f"{FAILS}INSERT INTO {way}_main.{self.table} VALUES ('denied')",
            ]

        for sql, result in zip(statements, run(settings, statements)):
            if sql.startswith(FAILS):
                self.assertIn(DENIED, result[:6000], sql)
        self.publish(WAYS)

    def test_trino_483(self):
        documented = manual.properties("".join(manual.blocks("Trino")[:2]).replace("CLIENT_SECRET", "secret"))
        catalogs = {
            name: documented | {"iceberg.rest-catalog.uri": f"{TRUSTING}/iceberg/{branch}"}
            for name, branch in (("lake", self.name), ("protected", "main"))
        }
        own = f"lake.{self.table}_vended"
        *_, denied = self.trino_483(
            catalogs,
            [
                f"INSERT INTO lake.{self.table} VALUES ('vended')",
                f"CREATE TABLE {own} WITH (sorted_by = ARRAY['engine']) AS SELECT * FROM (VALUES 'vended', 'gone') AS given (engine)",
                f"DELETE FROM {own} WHERE engine = 'gone'",
                f"ALTER TABLE {own} EXECUTE optimize",
                f"ANALYZE {own}",
                f"CREATE TABLE {own}_like (LIKE {own})",
                f"DROP TABLE {own}_like",
                f"CREATE VIEW {own}_view AS SELECT * FROM {own}",
                f"{FAILS}INSERT INTO protected.{self.table} VALUES ('denied')",
            ],
        )

        self.assertIn(DENIED, denied)
        self.publish(["vended"])

    def publish(self, ways):
        merge = {"fromRefName": self.name, "fromHash": tip(self.name)["hash"]}
        call("etl", f"/api/v2/trees/main@{tip('main')['hash']}/history/merge", merge)

        self.assertCountEqual(self.rows(self.table), ["first", "main", *ways])
        for way in ways:
            self.assertEqual(self.rows(f"{self.table}_{way}"), [way])
        files = [task.file.file_path for task in catalog("ada", "main").load_table(self.table).scan().plan_files()]
        self.assertEqual(sum("/branch-" in file for file in files), 1, files)

        call("ada", "/api/revert", {"branch": "main", "hash": tip("main")["hash"]})
        self.assertCountEqual(self.rows(self.table), ["first", "main"])
        call("ada", "/api/revert", {"branch": "main", "hash": tip("main")["hash"]})

    def rows(self, table):
        return catalog("etl", "main").load_table(table).scan().to_arrow().column("engine").to_pylist()


if __name__ == "__main__":
    unittest.main(verbosity=2)
