"""Runs the engines that the script "run" has installed."""
import json
import os
import socket
import subprocess
import tempfile
import time
import unittest
import urllib.request
from pathlib import Path

ENGINES = Path(os.environ["ENGINES"])
CONDA = ENGINES / "conda"
JAVA = [CONDA / "lib/jvm/bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"]

# A statement that begins so is to fail, and gives its error in place of rows.
FAILS = "/* fails */ "

# Each driver defines "rows", which runs a statement.
RESULTS = """
def result(sql):
    if not sql.startswith("/* fails */"):
        return rows(sql)
    try:
        rows(sql)
    except Exception as error:
        return str(error)
    raise AssertionError(sql + " did not fail")
print(json.dumps([result(each) for each in statements], default=str))
"""

SPARK = """
import json, sys
from pyspark.sql import SparkSession
settings, statements = json.loads(sys.argv[1])
spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
rows = lambda sql: [row[0] for row in spark.sql(sql).collect()]
"""

# Spark 4 and Trino 483 are packaged only as jars, so Spark's bridge to Java drives them.
GATEWAY = """
import json, sys
from py4j.java_gateway import JavaGateway
classpath, java, settings, statements = json.loads(sys.argv[1])
jvm = JavaGateway.launch_gateway(
    classpath=open(classpath).read(), java_path=java[0], javaopts=java[1:],
    die_on_exit=True, redirect_stderr=sys.stderr, redirect_stdout=sys.stderr).jvm
"""

SPARK_4 = """
builder = jvm.org.apache.spark.sql.SparkSession.builder().master("local[1]")
for name, value in settings.items():
    builder = builder.config(name, value)
spark = builder.getOrCreate()
rows = lambda sql: [row.get(0) for row in spark.sql(sql).collectAsList()]
"""

TRINO_483 = """
trino = jvm.io.trino
runner = trino.testing.StandaloneQueryRunner(trino.testing.TestingSession.testSessionBuilder().build())
runner.installPlugin(trino.plugin.iceberg.IcebergPlugin())
for catalog, given in settings.items():
    connector = given.pop("connector.name")
    properties = jvm.java.util.HashMap()
    for name, value in given.items():
        properties.put(name, value)
    runner.createCatalog(catalog, connector, properties)
rows = lambda sql: [row.getField(0) for row in runner.execute(sql).getMaterializedRows()]
"""

SMALL_SPARK = {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "1"}


class EngineTest(unittest.TestCase):
    """Each engine returns the first column of each statement's result."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def spark(self, settings, statements):
        settings = settings | SMALL_SPARK | {
            "spark.driver.extraClassPath": (ENGINES / "spark.classpath").read_text(),
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        }
        return self.drive(SPARK, [settings, statements])

    def spark_4(self, settings, statements):
        opened = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "sun.nio.ch")]
        return self.drive(GATEWAY + SPARK_4, [ENGINES / "spark4.classpath", JAVA + opened, settings | SMALL_SPARK, statements])

    def trino_483(self, catalogs, statements):
        java = [ENGINES / "java/lib/jvm/bin/java", "-XX:TieredStopAtLevel=1", "-Xmx1500m", "--add-modules=jdk.incubator.vector"]
        return self.drive(GATEWAY + TRINO_483, [ENGINES / "trino.classpath", java, catalogs, statements])

    def drive(self, driver, job):
        variables = {"SPARK_LOCAL_IP": "127.0.0.1", "JAVA_HOME": CONDA / "lib/jvm", "PYSPARK_PYTHON": CONDA / "bin/python"}
        output = self.run_program([CONDA / "bin/python", "-c", driver + RESULTS, json.dumps(job, default=str)], variables)
        return json.loads(output.splitlines()[-1])

    def run_program(self, command, variables):
        done = subprocess.run(
            command, env=os.environ | variables, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
        )
        self.assertEqual(done.returncode, 0, done.stdout[-3000:] + done.stderr[-6000:])
        return done.stdout

    def start_trino(self, catalog):
        """Returns what runs a query and gives its first column."""
        home = next(CONDA.glob("**/plugin/iceberg")).parents[1]
        with socket.create_server(("127.0.0.1", 0)) as probe:
            url = f"http://127.0.0.1:{probe.getsockname()[1]}"
        (self.folder / "etc/catalog").mkdir(parents=True)
        (self.folder / "etc/catalog/lake.properties").write_text(catalog)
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
        def patient_query(sql):
            while True:
                try:
                    return query(sql)
                except AssertionError as error:
                    if "NO_NODES_AVAILABLE" not in str(error) or time.monotonic() > deadline:
                        raise
                    time.sleep(1)

        return patient_query
