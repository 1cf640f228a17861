"""Each engine reads the rows that the others wrote, and adds its own. The script "run" starts this."""
import json
import os
import socket
import subprocess
import tempfile
import time
import unittest
import urllib.request
from pathlib import Path

import manual
import pyarrow as pa

ENGINES = Path(os.environ["ENGINES"])
CONDA = ENGINES / "conda"
JAVA = [CONDA / "lib/jvm/bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"]
TABLE = "shop.visits"

SPARK = """
import json, sys
from pyspark.sql import SparkSession
settings, statements = json.loads(sys.argv[1])
spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
print(json.dumps([[row[0] for row in spark.sql(each).collect()] for each in statements], default=str))
"""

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


class Engines(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.catalog = manual.pyiceberg_catalog()
        cls.catalog.create_namespace("shop")
        first = pa.table({"engine": ["pyiceberg"]})
        cls.catalog.create_table(TABLE, first.schema).append(first)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.before = self.rows()

    def test_1_spark(self):
        settings, branching = manual.blocks("Spark")
        first = self.catalog.load_table(TABLE).snapshots()[0].snapshot_id
        settings = dict(line.split("=", 1) for line in settings.splitlines()) | {
            "spark.driver.extraClassPath": (ENGINES / "spark.classpath").read_text(),
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
            "spark.ui.enabled": "false",
            "spark.sql.shuffle.partitions": "1",
        }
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
        variables = {"SPARK_LOCAL_IP": "127.0.0.1", "JAVA_HOME": CONDA / "lib/jvm", "PYSPARK_PYTHON": CONDA / "bin/python"}
        output = self.run_program([CONDA / "bin/python", "-c", SPARK, json.dumps([settings, statements])], variables)
        read, *_, view, branch, past = json.loads(output.splitlines()[-1])

        self.assert_read_and_wrote(read, "spark")
        self.assertCountEqual(view, self.rows())
        self.assertCountEqual(branch, self.rows())
        self.assertEqual(past, ["pyiceberg"])

    def test_2_trino(self):
        query = self.start_trino()
        read = query(f"SELECT * FROM lake.{TABLE}")
        query(f"INSERT INTO lake.{TABLE} VALUES ('trino')")
        query(f"CREATE TABLE lake.shop.by_trino AS SELECT * FROM lake.{TABLE}")

        self.assert_read_and_wrote(read, "trino")
        self.assertCountEqual(self.rows("shop.by_trino"), self.rows())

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

    def rows(self, table=TABLE):
        return self.catalog.load_table(table).scan().to_arrow().column("engine").to_pylist()

    def assert_read_and_wrote(self, read, engine):
        self.assertCountEqual(read, self.before)
        self.assertCountEqual(self.rows(), [*self.before, engine])

    def node(self, script):
        return self.run_program([CONDA / "bin/node", "-e", script], {"NODE_PATH": ENGINES / "node_modules"})

    def run_program(self, command, variables):
        done = subprocess.run(
            command, env=os.environ | variables, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
        )
        self.assertEqual(done.returncode, 0, done.stdout[-3000:] + done.stderr[-6000:])
        return done.stdout

    def start_trino(self):
        """Returns what runs a query and gives its first column."""
        home = next(CONDA.glob("**/plugin/iceberg")).parents[1]
        with socket.create_server(("127.0.0.1", 0)) as probe:
            url = f"http://127.0.0.1:{probe.getsockname()[1]}"
        (self.folder / "etc/catalog").mkdir(parents=True)
        (self.folder / "etc/catalog/lake.properties").write_text(manual.blocks("Trino")[0])
        (self.folder / "plugin").mkdir()
        (self.folder / "plugin/iceberg").symlink_to(home / "plugin/iceberg")
        (self.folder / "etc/config.properties").write_text(
            f"discovery.uri={url}\nhttp-server.http.port={url.split(':')[-1]}\nnode.environment=test\n"
            "node.bind-ip=127.0.0.1\nnode.internal-address=127.0.0.1\n"
            "query.max-memory-per-node=200MB\nmemory.heap-headroom-per-node=200MB\n"
        )
        log = self.folder / "trino.log"
        server = subprocess.Popen(
            [*JAVA, "-Dconfig=etc/config.properties", "-cp", f"{home}/lib/*", "io.trino.server.TrinoServer"],
            cwd=self.folder, stdout=self.enterContext(log.open("w")), stderr=subprocess.STDOUT,
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        deadline = time.monotonic() + 300
        while "SERVER STARTED" not in log.read_text():
            self.assertTrue(server.poll() is None and time.monotonic() < deadline, log.read_text()[-6000:])
            time.sleep(0.5)

        def query(sql):
            rows = []
            request = urllib.request.Request(f"{url}/v1/statement", sql.encode(), {"X-Trino-User": "test"})
            while request:
                with urllib.request.urlopen(request, timeout=300) as response:
                    page = json.load(response)
                self.assertFalse("error" in page, str(page.get("error"))[:3000])
                rows += [row[0] for row in page.get("data", [])]
                request = page.get("nextUri")
            return rows

        # It takes queries a little before it has registered itself as a worker.
        while True:
            try:
                query(f"SELECT * FROM lake.{TABLE}")
                break
            except AssertionError as error:
                if "NO_NODES_AVAILABLE" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(1)
        return query


if __name__ == "__main__":
    unittest.main(verbosity=2)
