"""A throwaway MinIO with one bucket."""
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from .api import Endpoint, Request
from .errors import require
from .programs import OUTPUT, free_port

KEY, SECRET = "bench-key", "bench-secret"
S3 = "nessie.catalog.service.s3.default-options"


@dataclass(frozen=True)
class Bucket:
    port: int
    """MinIO's, or that of a relay to it."""

    def warehouse(self, folder: str) -> dict[str, str]:
        """The settings of Refcache and of Nessie."""
        return {
            "nessie.catalog.default-warehouse": "lake",
            "nessie.catalog.warehouses.lake.location": f"s3://lake/{folder}",
            f"{S3}.endpoint": f"http://127.0.0.1:{self.port}",
            f"{S3}.sts-endpoint": f"http://127.0.0.1:{self.port}",
            f"{S3}.path-style-access": "true",
            f"{S3}.region": "us-east-1",
            f"{S3}.access-key": "urn:nessie-secret:quarkus:lake-key",
            "lake-key.name": KEY,
            "lake-key.secret": SECRET,
        }

    def file_io(self, folder: str) -> dict[str, str]:
        """The same for a catalog of Iceberg's own."""
        return {
            "warehouse": f"s3://lake/{folder}",
            "io-impl": "org.apache.iceberg.aws.s3.S3FileIO",
            "client.region": "us-east-1",
            "s3.endpoint": f"http://127.0.0.1:{self.port}",
            "s3.path-style-access": "true",
            "s3.access-key-id": KEY,
            "s3.secret-access-key": SECRET,
        }


class Minio:
    def __init__(self, directory: Path) -> None:
        program = shutil.which("minio")
        require(program, "minio is not on PATH.")
        (directory / "lake").mkdir(parents=True)
        self.bucket = Bucket(free_port())
        variables = {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET, "MINIO_CI_CD": "on"}
        variables |= {"MINIO_BROWSER": "off", "MINIO_UPDATE": "off", "HOME": os.fspath(directory.parent)}
        command = [str(program), "server", "--quiet", "--address", f"127.0.0.1:{self.bucket.port}"]
        with (OUTPUT / "logs" / "minio.log").open("w") as log:
            self._process = subprocess.Popen([*command, directory], env=variables, stdout=log, stderr=log)

    def await_ready(self) -> None:
        deadline = time.monotonic() + 60
        while True:
            require(time.monotonic() < deadline, "MinIO did not start.")
            try:
                health = Request("GET", "/minio/health/cluster")
                if Endpoint("127.0.0.1", self.bucket.port).send(health).status == 200:
                    return
            except ConnectionError:
                pass
            time.sleep(0.1)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
