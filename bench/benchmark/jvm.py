"""One server process, and what the operating system and the JDK tell of it."""
import os
import re
import signal
import subprocess
import time
from pathlib import Path

from .api import Endpoint, Request
from .errors import require
from .programs import output_of


class Jvm:
    def __init__(
        self, jdk: Path, arguments: list[str], settings: dict[str, str], home: Path, log: Path
    ) -> None:
        self.api = Endpoint(settings["quarkus.http.host"], int(settings["quarkus.http.port"]))
        self.management = Endpoint(self.api.host, int(settings["quarkus.management.port"]))
        self.log = log
        self._jdk = jdk
        self._recording: Path | None = None
        # A file keeps the database password off the command line.
        (home / "config").mkdir(parents=True)
        lines = [f"{name}={value}\n" for name, value in settings.items()]
        (home / "config" / "application.properties").write_text("".join(lines))
        home.chmod(0o700)
        self._launched = time.monotonic()
        with log.open("w") as out:
            # No environment: a stray QUARKUS_* variable could point it at a real database.
            self._process = subprocess.Popen(
                [str(jdk / "bin" / "java"), *arguments],
                cwd=home,
                env={"LANG": "C.UTF-8", "AWS_EC2_METADATA_DISABLED": "true", "NO_GCE_CHECK": "true"},
                stdout=out,
                stderr=out,
            )

    def await_answer(self, path: str) -> float:
        """Returns the seconds from launch to the first 200."""
        while True:
            require(self.is_alive(), f"A server ended at its start: see {self.log}")
            require(time.monotonic() < self._launched + 120, f"No answer: see {self.log}")
            try:
                if self.api.send(Request("GET", path)).status == 200:
                    return time.monotonic() - self._launched
            except ConnectionError:
                pass
            time.sleep(0.02)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def signal(self, number: signal.Signals) -> None:
        self._process.send_signal(number)

    def await_end(self) -> None:
        try:
            self._process.wait(20)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def resident_mebibytes(self) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) / 1024

    def processor_seconds(self) -> float:
        user, system = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def compiler_seconds(self) -> float:
        """The processor time that the JIT compiler's threads have used."""
        ticks = 0
        for thread in Path(f"/proc/{self._process.pid}/task").iterdir():
            try:
                name, _, rest = (thread / "stat").read_text().rpartition(")")
            except OSError:
                continue  # The thread has just ended.
            if "CompilerThre" in name:
                user, system = rest.split()[11:13]
                ticks += int(user) + int(system)
        return ticks / os.sysconf("SC_CLK_TCK")

    def live_heap_mebibytes(self) -> float:
        self._jcmd("GC.run")
        return int(re.findall(r"used (\d+)K", self._jcmd("GC.heap_info"))[0]) / 1024

    def start_recording(self, file: Path) -> None:
        if self._recording is None:
            self._jcmd("JFR.start", "name=bench", "settings=profile")
            self._recording = file

    def finish_recording(self) -> None:
        file, self._recording = self._recording, None
        if file and self.is_alive():
            self._jcmd("JFR.stop", "name=bench", f"filename={file}")
            print(f"Profile written; read it with: {self._jdk}/bin/jfr view hot-methods {file}")

    def _jcmd(self, *command: str) -> str:
        return output_of(self._jdk / "bin" / "jcmd", str(self._process.pid), *command)
