"""PyIceberg on MinIO, with no keys of its own. PyIcebergIT runs this."""
import json
import os
import unittest
import urllib.request

import manual
import pyarrow as pa
from pyiceberg.catalog import load_catalog
from pyiceberg.exceptions import CommitFailedException, NoSuchTableError
from pyiceberg.types import StringType

ROWS = pa.table({"id": [1, 2, 3]})


def reference(name):
    with urllib.request.urlopen(f"{os.environ['REFCACHE_URL']}/api/v2/trees/{name}") as answer:
        return json.load(answer)["reference"]


def post(url, body):
    urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})).close()


class PyIceberg(unittest.TestCase):
    def setUp(self):
        self.catalog = manual.pyiceberg_catalog()
        self.namespace = self.id().split(".")[-1]
        self.catalog.create_namespace(self.namespace)
        self.name = (self.namespace, "t")

    def test_history_tags_and_schema_changes(self):
        table = self.catalog.create_table(self.name, ROWS.schema)
        table.append(ROWS)
        first = table.current_snapshot().snapshot_id
        table.manage_snapshots().create_tag(first, "audited").commit()
        table.append(ROWS)
        table.update_schema().rename_column("id", "key").commit()

        table = self.catalog.load_table(self.name)
        self.assertEqual(table.scan().to_arrow().column("key").to_pylist(), [1, 2, 3] * 2)
        self.assertEqual(len(table.scan(snapshot_id=table.refs()["audited"].snapshot_id).to_arrow()), 3)

    def test_a_staged_table_appears_with_its_rows(self):
        with self.catalog.create_table_transaction(self.name, ROWS.schema) as creation:
            creation.append(ROWS)
            self.assertFalse(self.catalog.table_exists(self.name))
        self.assertEqual(len(self.catalog.load_table(self.name).scan().to_arrow()), 3)

    def test_remote_signing(self):
        signing = load_catalog(
            uri=os.environ["REFCACHE_URL"] + "/iceberg/main",
            **{"header.X-Iceberg-Access-Delegation": "remote-signing"},
        )
        table = signing.create_table(self.name, ROWS.schema)
        table.append(ROWS)
        self.assertNotIn("s3.access-key-id", table.io.properties)
        self.assertEqual(len(signing.load_table(self.name).scan().to_arrow()), 3)

    def test_the_slower_of_two_writers_gets_a_conflict(self):
        self.catalog.create_table(self.name, ROWS.schema)
        first, second = self.catalog.load_table(self.name), self.catalog.load_table(self.name)
        first.append(ROWS)
        self.assertRaises(CommitFailedException, second.append, ROWS)

    def test_a_column_is_added_at_the_first_try_on_any_branch(self):
        self.catalog.create_table(self.name, ROWS.schema).append(ROWS)
        api = os.environ["REFCACHE_URL"] + "/api/v2/trees"
        post(f"{api}?type=BRANCH&name=columns", reference("main"))

        ids = set()
        for at, column in (("@columns", "city"), ("", "tier"), ("@columns", "zip")):
            table = self.catalog.load_table((self.namespace, self.name[1] + at))
            table.update_schema().add_column(column, StringType()).commit()
            ids.add(table.schema().find_field(column).field_id)
        self.assertEqual(len(ids), 3)

    def test_manifests_in_every_codec_are_merged(self):
        api = os.environ["REFCACHE_URL"] + "/api/v2/trees"
        codecs = ("gzip", "zstd", "snappy", "bzip2", "null")
        for codec in codecs:
            self.catalog.create_table((self.namespace, codec), ROWS.schema, properties={"write.avro.compression-codec": codec}).append(ROWS)
        post(f"{api}?type=BRANCH&name=codecs", reference("main"))
        for codec in codecs:
            for at in ("@codecs", ""):
                self.catalog.load_table((self.namespace, codec + at)).append(ROWS)

        post(f"{api}/main@{reference('main')['hash']}/history/merge", {"fromRefName": "codecs", "fromHash": reference("codecs")["hash"]})

        for codec in codecs:
            self.assertEqual(len(self.catalog.load_table((self.namespace, codec)).scan().to_arrow()), 9, codec)

    def test_names_renames_and_drops(self):
        for name in ("sales report", "a+b", "a b"):
            self.catalog.create_table((self.namespace, name), ROWS.schema, properties={"name": name})
            self.assertEqual(self.catalog.load_table((self.namespace, name)).properties["name"], name)
        self.catalog.rename_table((self.namespace, "a b"), self.name)
        self.catalog.purge_table((self.namespace, "a+b"))

        self.assertEqual(self.catalog.list_tables(self.namespace), [(self.namespace, "sales report"), self.name])
        self.assertRaises(NoSuchTableError, self.catalog.load_table, (self.namespace, "a+b"))
        changes = self.catalog.update_namespace_properties(self.namespace, {"absent"}, {"a": "b"})
        self.assertEqual((changes.updated, changes.missing), (["a"], ["absent"]))


if __name__ == "__main__":
    unittest.main()
