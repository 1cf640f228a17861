"""Each engine reads the rows that the others wrote, and adds its own. The script "run" starts this."""
import json
import os
import unittest
import urllib.request

import manual
import pyarrow as pa
from programs import CONDA, ENGINES, JAVA, EngineTest
from pyiceberg.types import StringType

TABLE = "shop.visits"

# Flink's SQL client could not be fetched, so Spark's bridge to Java drives its table API.
FLINK = """
import json, sys
from py4j.java_gateway import JavaGateway
classpath, java, settings, statements = json.loads(sys.argv[1])
gateway = JavaGateway.launch_gateway(classpath=classpath, java_path=java[0], javaopts=java[1:], die_on_exit=True)
flink = gateway.jvm.org.apache.flink
configuration = flink.configuration.Configuration()
for name, value in settings.items():
    configuration.setString(name, value)
tables = flink.table.api.TableEnvironment.create(configuration)
rows = lambda sql: flink.util.CollectionUtil.iteratorToList(tables.executeSql(sql).collect())
print(json.dumps([[row.getField(0) for row in rows(each)] for each in statements]))
"""


class Engines(EngineTest):
    @classmethod
    def setUpClass(cls):
        cls.catalog = manual.pyiceberg_catalog()
        cls.catalog.create_namespace("shop")
        first = pa.table({"engine": ["pyiceberg"]})
        cls.catalog.create_table(TABLE, first.schema).append(first)

    def setUp(self):
        super().setUp()
        self.before = self.rows()

    def test_1_spark(self):
        settings, _, branching = manual.blocks("Spark")
        first = self.catalog.load_table(TABLE).snapshots()[0].snapshot_id
        statements = [
            f"SELECT * FROM lake.{TABLE}",
            *branching.splitlines(),
            f"CREATE TABLE lake.shop.copy AS SELECT * FROM lake.{TABLE}",
            "INSERT INTO lake.shop.copy VALUES ('more')",
            "CALL lake.system.rewrite_data_files(table => 'shop.copy', options => map('rewrite-all', 'true'))",
            "DELETE FROM lake.shop.copy WHERE engine = 'more'",
            "CREATE VIEW lake.shop.everything AS SELECT * FROM lake.shop.copy",
            "SELECT * FROM lake.shop.everything",
            "SELECT * FROM lake.shop.`visits@etl`",
            f"SELECT * FROM lake.{TABLE} VERSION AS OF {first}",
        ]
        read, *_, view, branch, past = self.spark(manual.properties(settings), statements)

        self.assert_read_and_wrote(read, "spark")
        self.assertCountEqual(view, self.rows())
        self.assertCountEqual(branch, self.rows())
        self.assertEqual(past, ["pyiceberg"])

    def test_2_trino(self):
        query = self.start_trino(manual.blocks("Trino")[2])
        read = query(f"SELECT * FROM lake.{TABLE}")
        query(f"INSERT INTO lake.{TABLE} VALUES ('trino')")
        query(f"CREATE TABLE lake.shop.by_trino AS SELECT * FROM lake.{TABLE}")

        self.assert_read_and_wrote(read, "trino")
        self.assertCountEqual(self.rows("shop.by_trino"), self.rows())

        self.add_column_elsewhere("shop.by_trino")
        query("ALTER TABLE lake.shop.by_trino ADD COLUMN of_trino varchar")
        self.assertEqual(self.catalog.load_table("shop.by_trino").schema().find_field("of_trino").field_id, 3)

    def add_column_elsewhere(self, table):
        """Takes the table's next column id on a branch of its own."""
        api = os.environ["REFCACHE_URL"] + "/api/v2/trees"
        main = json.load(urllib.request.urlopen(api + "/main"))["reference"]
        branch = "beside-" + table.replace(".", "-")
        urllib.request.urlopen(
            urllib.request.Request(f"{api}?type=BRANCH&name={branch}", json.dumps(main).encode(), {"Content-Type": "application/json"})
        ).close()
        self.catalog.load_table(f"{table}@{branch}").update_schema().add_column("elsewhere", StringType()).commit()

    def test_3_flink(self):
        settings = {name: "127.0.0.1" for name in ("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")}
        settings |= {"execution.runtime-mode": "batch", "parallelism.default": "1", "table.dml-sync": "true"}
        statements = [manual.blocks("Flink")[0], f"SELECT * FROM lake.{TABLE}", f"INSERT INTO lake.{TABLE} VALUES ('flink')"]
        job = json.dumps([(ENGINES / "flink.classpath").read_text(), list(map(str, JAVA)), settings, statements])
        output = self.run_program([CONDA / "bin/python", "-c", FLINK, job], {})

        self.assert_read_and_wrote(json.loads(output.splitlines()[-1])[1], "flink")

    def test_4_clickhouse(self):
        """It writes to a table of its own, because PyIceberg cannot read its manifest lists."""
        first = pa.table({"engine": ["first"]})
        self.catalog.create_table("shop.by_clickhouse", first.schema).append(first)
        statements = [
            *manual.blocks("ClickHouse")[0].split(";")[:-1],
            f"SELECT engine FROM lake.`{TABLE}`",
            "INSERT INTO lake.`shop.by_clickhouse` VALUES ('clickhouse')",
            "SELECT engine FROM lake.`shop.by_clickhouse`",
        ]
        output = self.node(
            'const session = new (require("chdb").Session)("clickhouse");'
            f'for (const each of {json.dumps(statements)}) console.log(session.query(each, "TSV"));'
            "session.close();"
        )

        self.assertCountEqual(output.split(), [*self.before, "first", "clickhouse"])
        self.assertEqual(len(self.catalog.load_table("shop.by_clickhouse").snapshots()), 2)

    def test_5_javascript(self):
        output = self.node(
            manual.blocks("JavaScript")[0]
            + """(async () => {
              const shop = { namespace: ["shop"] };
              const visits = await catalog.loadTable({ ...shop, name: "visits" });
              await catalog.createTable(shop, { name: "by_js", schema: visits.schemas[0] });
              console.log(JSON.stringify([visits.snapshots.length, await catalog.listTables(shop)]));
            })();"""
        )

        self.assertEqual(json.loads(output)[0], len(self.before))
        self.assertIn("by_js", output)
        self.assertEqual(self.catalog.load_table("shop.by_js").schema().column_names, ["engine"])

    def test_6_two_branches_write_to_one_table(self):
        """Spark loads on a branch. Meanwhile PyIceberg appends to main, which Spark then compacts."""
        settings = manual.properties(manual.blocks("Spark")[0])
        first = pa.table({"engine": ["first"]})
        table = self.catalog.create_table("shop.merged", first.schema)
        table.append(first)
        self.spark(settings, [
            "CREATE BRANCH load IN lake FROM main",
            "USE REFERENCE load IN lake",
            "INSERT INTO lake.shop.merged VALUES ('spark')",
            "ALTER TABLE lake.shop.merged ADD COLUMN city string",
        ])
        table.append(pa.table({"engine": ["pyiceberg"]}))
        *_, on_main, _, _, on_branch = self.spark(settings, [
            "CALL lake.system.rewrite_data_files(table => 'shop.merged', options => map('rewrite-all', 'true'))",
            "MERGE BRANCH load INTO main IN lake",
            "INSERT INTO lake.shop.`merged@load` VALUES ('again', 'Oslo')",
            "MERGE BRANCH load INTO main IN lake",
            "SELECT engine FROM lake.shop.merged",
            "INSERT INTO lake.shop.`merged@load` VALUES ('later', 'Rome')",
            "MERGE BRANCH main INTO load IN lake",
            "SELECT engine FROM lake.shop.`merged@load`",
        ])

        self.assertCountEqual(on_main, ["first", "spark", "pyiceberg", "again"])
        self.assertCountEqual(on_branch, [*on_main, "later"])
        read = self.catalog.load_table("shop.merged").scan(row_filter="city = 'Oslo'").to_arrow()
        self.assertEqual(read.column("engine").to_pylist(), ["again"])
        self.assertCountEqual(self.rows("shop.merged"), on_main)

    def rows(self, table=TABLE):
        return self.catalog.load_table(table).scan().to_arrow().column("engine").to_pylist()

    def assert_read_and_wrote(self, read, engine):
        self.assertCountEqual(read, self.before)
        self.assertCountEqual(self.rows(), [*self.before, engine])

    def node(self, script):
        return self.run_program([CONDA / "bin/node", "-e", script], {"NODE_PATH": ENGINES / "node_modules"})


if __name__ == "__main__":
    unittest.main(verbosity=2)
