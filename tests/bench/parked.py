"""What the benchmarks of a bulk retry share: an engine full of parked transactions, their target, and a desk."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from harness import Bench, Engine, first_line

SENDERS = 16
FLOW = """
[[flow]]
name = "repayments"

[[flow.step]]
name = "post"
url = "{sink}/loans/{{loanId}}/repayments"
"""


def payload(number: int) -> bytes:
    return json.dumps({
        "loanId": 100000 + number, "transactionDate": "15 January 2026", "transactionAmount": 100 + number % 900,
        "paymentTypeId": 1, "dateFormat": "dd MMMM yyyy", "locale": "en", "accountNumber": f"{number:012}",
        "receiptNumber": f"RCPT-{number:010}",
        "note": "An instalment that an agent took in cash at the branch's weekly group meeting",
    }, separators=(",", ":")).encode()


@contextmanager
def sink_of(bench: Bench, delay: float) -> Iterator[Engine]:
    own = [sys.executable, str(Path(__file__).with_name("sink.py")), str(delay)]
    command = ["node", str(bench.peers / "sink.js")] if bench.peers and not delay else own
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as sink:
        try:
            yield Engine(f"http://127.0.0.1:{first_line(sink)}", "", Path(), sink.pid)
        finally:
            sink.terminate()


def start_transactions(engine: Engine, numbers: range) -> None:
    url = urlsplit(engine.url)
    connection = HTTPConnection(url.netloc)
    headers = engine.headers
    for number in numbers:
        connection.request("POST", url.path + "/recovery/flows/repayments/transactions", payload(number), headers)
        connection.getresponse().read()


@dataclass(frozen=True)
class Backlog:
    program: Path
    engine: Engine
    sink: Engine
    state: str

    def start_desk(self, *words: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [self.program, *words, "--url", self.engine.url, "--user", "admin", "--state", self.state],
            env=os.environ | {"REDRIVE_PASSWORD": self.engine.password, "XDG_DATA_HOME": self.state},
            stdout=subprocess.PIPE, text=True)

    def retry_all(self) -> subprocess.Popen[str]:
        return self.start_desk("retry", "transactions", "--all", "--yes", "--reason", "The target is back")

    def parked(self) -> int:
        return int(json.loads(self.start_desk("status", "--json").communicate()[0])["queues"]["transactions"])


@contextmanager
def backlog_of(bench: Bench, size: int, database: str | None = None, delay: float = 0) -> Iterator[Backlog]:
    """Transactions that have really failed, which the desk has seen, and a target that is well again."""
    with sink_of(bench, delay) as sink, bench.engine(database, configuration=FLOW.format(sink=sink.url)) as engine, \
            tempfile.TemporaryDirectory(prefix="redrive-bench-") as state:
        backlog = Backlog(bench.program, engine, sink, state)
        sink.post("/_status/503")
        with ThreadPoolExecutor(SENDERS) as senders:
            list(senders.map(lambda first: start_transactions(engine, range(first, size, SENDERS)), range(SENDERS)))
        deadline = time.monotonic() + 60
        while backlog.parked() < size:
            if time.monotonic() > deadline:
                raise SystemExit("the transactions were not all parked")
        sink.post("/_status/200")
        sink.post("/_reset")
        yield backlog
