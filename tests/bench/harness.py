"""What the benchmarks share: throw-away engines and servers, peers, and the report."""

import base64
import json
import os
import secrets
import statistics
import subprocess
import tempfile
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Engine:
    url: str
    password: str
    store: Path
    process: int
    kill_and_start: Callable[[], None] | None = None

    @property
    def headers(self) -> dict[str, str]:
        return {
            "Authorization": "Basic " + base64.b64encode(f"admin:{self.password}".encode()).decode(),
            "Fineract-Platform-TenantId": "default",
            "Content-Type": "application/json",
        }

    def get(self, path: str) -> Any:
        return self.call(path, None)

    def post(self, path: str) -> Any:
        return self.call(path, b"{}")

    def call(self, path: str, body: bytes | None) -> Any:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(urllib.request.Request(self.url + path, body, headers=self.headers)) as answer:
            return json.load(answer)


@dataclass(frozen=True)
class Postgres:
    url: str

    def new_database(self) -> str:
        name = "bench_" + secrets.token_hex(4)
        subprocess.run(["psql", "-Xq", "-c", f"CREATE DATABASE {name}", self.url], check=True)
        return f"{self.url.rpartition('/')[0]}/{name}"


@dataclass(frozen=True)
class Bench:
    program: Path
    peers: Path | None
    runs: int

    @contextmanager
    def engine(self, database: str | None = None, sample: int | None = None,
               configuration: str | None = None) -> Iterator[Engine]:
        """Serves a new store: empty, or the sample bank with `sample` commands."""
        password = secrets.token_urlsafe()
        with tempfile.TemporaryDirectory(prefix="redrive-bench-") as folder:
            environment = os.environ | {"REDRIVE_ADMIN_PASSWORD": password, "XDG_DATA_HOME": folder}
            store = ["--data", f"{folder}/store"]
            if sample:
                subprocess.run([self.program, "sample", *store, "--commands", str(sample)], env=environment,
                               stdout=subprocess.DEVNULL, check=True)
            serve = [self.program, "serve", *store]
            if configuration:
                Path(folder, "flows.toml").write_text(configuration)
                serve += ["--config", f"{folder}/flows.toml"]
            if database:
                serve += ["--database", database]
            servers: list[subprocess.Popen[str]] = []

            def start(address: str) -> str:
                servers.append(subprocess.Popen([*serve, "--listen", address], env=environment,
                                                stdout=subprocess.PIPE, text=True))
                return first_line(servers[-1]).removeprefix("listening on ")

            def kill_and_start() -> None:
                servers[-1].kill()
                servers[-1].wait()
                start(urlsplit(url).netloc)

            try:
                url = start("127.0.0.1:0")
                yield Engine(url, password, Path(store[1]), servers[0].pid, kill_and_start)
            finally:
                for server in servers:
                    server.terminate()
                    server.communicate()

    @contextmanager
    def postgres(self) -> Iterator[Postgres]:
        """A server with default durability, which lives until its standard input closes."""
        command = [ROOT / "tests/support/with-servers", "sh", "-c", 'echo "$REDRIVE_TEST_POSTGRES"; cat']
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as servers:
            yield Postgres(first_line(servers))

    def peer(self, script: str, *arguments: str) -> Any:
        """The figures that a peer's script prints last."""
        assert self.peers
        os.sync()  # Before and after, so that neither side waits for the other's writes.
        printed = subprocess.run(["node", self.peers / script, *arguments], stdout=subprocess.PIPE, text=True, check=True)
        os.sync()
        return json.loads(printed.stdout.splitlines()[-1])

    def compare(self, title: str, ours: dict[str, Callable[[], float]], peer: Callable[[], float]) -> None:
        """Takes each rate in turns, and prints its median and its ratio to the peer's."""
        contenders = ours | ({"peer": peer} if self.peers else {})
        rates: dict[str, list[float]] = {name: [] for name in contenders}
        for _ in range(self.runs):
            for name, measure in contenders.items():
                rates[name].append(measure())
        print(title)
        for name, each in rates.items():
            median = statistics.median(each)
            ratio = f"  {median / statistics.median(rates['peer']):.2f}x" if self.peers and name != "peer" else ""
            print(f"  {name:<22}{median:>9,.0f}  ({min(each):,.0f} to {max(each):,.0f}){ratio}", flush=True)


def peak_megabytes(engine: Engine) -> int:
    status = Path(f"/proc/{engine.process}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) // 1024


def first_line(process: subprocess.Popen[str]) -> str:
    assert process.stdout
    line = process.stdout.readline().strip()
    if not line:
        raise SystemExit(f"{process.args!r} did not start")
    return line
