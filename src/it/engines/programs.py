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

SPARK = """
import json, sys
from pyspark.sql import SparkSession
settings, statements = json.loads(sys.argv[1])
spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
print(json.dumps([[row[0] for row in spark.sql(each).collect()] for each in statements], default=str))
"""


class EngineTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def spark(self, settings, statements):
        """Returns the first column of each statement's result."""
        settings = settings | {
            "spark.driver.extraClassPath": (ENGINES / "spark.classpath").read_text(),
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
            "spark.ui.enabled": "false",
            "spark.sql.shuffle.partitions": "1",
        }
        variables = {"SPARK_LOCAL_IP": "127.0.0.1", "JAVA_HOME": CONDA / "lib/jvm", "PYSPARK_PYTHON": CONDA / "bin/python"}
        output = self.run_program([CONDA / "bin/python", "-c", SPARK, json.dumps([settings, statements])], variables)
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
