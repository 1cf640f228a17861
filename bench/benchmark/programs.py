"""Finds, builds and runs the programs that a run needs."""
import os
import re
import socket
import subprocess
from pathlib import Path

from .errors import require

ROOT = Path(__file__).resolve().parents[2]
OUTPUT = ROOT / "bench" / "target"
NESSIE_VERSION = "0.99.0"
NESSIE_OLDEST_JAVA = 21


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    require(done.returncode == 0, f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def java_version(jdk: Path) -> str:
    found = re.search(r'^JAVA_VERSION="(.+)"', (jdk / "release").read_text(), re.M)
    return found[1] if found else "0"


def java_major(jdk: Path) -> int:
    return int(re.split(r"\D", java_version(jdk))[0])


def newest_jdk() -> Path:
    homes = list(Path("/usr/lib/jvm").glob("*"))
    if "JAVA_HOME" in os.environ:
        homes.insert(0, Path(os.environ["JAVA_HOME"]))
    jdks = [home for home in homes if (home / "bin" / "jcmd").exists()]
    require(jdks, "No JDK in JAVA_HOME or /usr/lib/jvm: name one with --jdk.")
    return max(jdks, key=java_major)


def maven(*arguments: str) -> None:
    output_of(ROOT / "mvnw", "-B", "-q", *arguments)


def refcache_jar(build: bool) -> Path:
    if build:
        maven("-Dmaven.test.skip", "-Dassembly.skipAssembly", "package")
    jar = ROOT / "target" / "quarkus-app" / "quarkus-run.jar"
    require(jar.exists(), f"{jar} is missing: leave out --no-build.")
    return jar


def bare_jar(build: bool) -> Path:
    project = ROOT / "bench" / "bare"
    jar = project / "target" / "quarkus-app" / "quarkus-run.jar"
    if build or not jar.exists():
        version = re.findall(r"<quarkus.version>(.+?)<", (ROOT / "pom.xml").read_text())[0]
        maven("-f", str(project), f"-Dquarkus.version={version}", "-Dmaven.test.skip", "package")
    return jar


def reference_arguments(program: str = "ReferenceServer") -> list[str]:
    """Builds the programs on Iceberg's library, and returns what starts one."""
    project = ROOT / "bench" / "reference"
    maven("-f", str(project), "compile", "dependency:build-classpath")
    libraries = (project / "target" / "classpath").read_text()
    return ["-cp", f"{project}/target/classes:{libraries}", f"io.refcache.reference.{program}"]


def with_class_archive(jar: Path, jdk: Path) -> list[str]:
    """Makes the archive, and returns what starts Refcache with it, as the image does."""
    output_of("env", f"JAVA_HOME={jdk}", ROOT / "src" / "main" / "dist" / "archive-classes", jar.parent)
    return [f"-XX:SharedArchiveFile={jar.parent / 'classes.jsa'}", "-jar", str(jar)]


def released_jar(*other_commit: str) -> Path:
    return Path(output_of(ROOT / ".ci" / "build-release", *other_commit)) / "target" / "quarkus-app" / "quarkus-run.jar"


def nessie_jar() -> Path:
    jar = OUTPUT / f"nessie-quarkus-{NESSIE_VERSION}-runner.jar"
    if not jar.exists():
        maven(
            "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy",
            f"-Dartifact=org.projectnessie.nessie:nessie-quarkus:{NESSIE_VERSION}:jar:runner",
            f"-DoutputDirectory={OUTPUT}",
        )
    return jar
