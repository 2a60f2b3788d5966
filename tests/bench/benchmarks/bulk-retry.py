"""`redrivectl retry transactions --all --yes` on parked transactions, until each is delivered and durably recorded.

The clock covers the whole command: sign-in, sync, plan, run and journal. The desk has seen the transactions before,
as an operator's has. Every setting is the default.
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from harness import Bench, Engine, first_line

SIZES = [int(size) for size in os.environ.get("BULK_RETRY_SIZES", "20000,200000").split(",")]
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
def sink_of(bench: Bench) -> Iterator[Engine]:
    if not bench.peers:
        raise SystemExit("bulk-retry delivers to sink.js, so it needs --peers")
    with subprocess.Popen(["node", bench.peers / "sink.js"], stdout=subprocess.PIPE, text=True) as sink:
        try:
            yield Engine(f"http://127.0.0.1:{first_line(sink)}", "", bench.peers, sink.pid)
        finally:
            sink.terminate()


def start_transactions(engine: Engine, numbers: range) -> None:
    url = urlsplit(engine.url)
    connection = HTTPConnection(url.netloc)
    headers = engine.headers
    for number in numbers:
        connection.request("POST", url.path + "/recovery/flows/repayments/transactions", payload(number), headers)
        connection.getresponse().read()


def retries_a_second(bench: Bench, size: int) -> float:
    with sink_of(bench) as sink, bench.engine(configuration=FLOW.format(sink=sink.url)) as engine, \
            tempfile.TemporaryDirectory(prefix="redrive-bench-") as state:
        def verb(*words: str) -> str:
            return subprocess.run(
                [bench.program, *words, "--url", engine.url, "--user", "admin", "--state", state],
                env=os.environ | {"REDRIVE_PASSWORD": engine.password, "XDG_DATA_HOME": state},
                stdout=subprocess.PIPE, text=True, check=True).stdout

        def parked() -> Any:
            return json.loads(verb("status", "--json"))["queues"]["transactions"]

        sink.post("/_status/503")
        with ThreadPoolExecutor(SENDERS) as senders:
            list(senders.map(lambda first: start_transactions(engine, range(first, size, SENDERS)), range(SENDERS)))
        deadline = time.monotonic() + 60
        while parked() < size:
            if time.monotonic() > deadline:
                raise SystemExit("bulk-retry went wrong: the transactions were not all parked")
        sink.post("/_status/200")
        sink.post("/_reset")

        began = time.perf_counter()
        verb("retry", "transactions", "--all", "--yes", "--reason", "The target is back")
        seconds = time.perf_counter() - began

        seen = sink.get("/_stats")
        history = engine.get(f"/recovery/transactions/{size}")["history"]
        if (seen["requests"], seen["distinct"], parked(), len(history)) != (size, size, 0, 3):
            raise SystemExit(f"bulk-retry went wrong: the sink saw {seen}, and the last history is {history}")
    return size / seconds


def best_peer(bench: Bench, size: int) -> float:
    peers = bench.peer("bulk-retry.js", str(size), "--runs=1")["peers"]
    return float(max(peer["itemsPerSec"] for peer in peers.values()))


def run(bench: Bench) -> None:
    for size in SIZES:
        bench.compare(f"bulk-retry: transactions a second, of {size:,}; the peer is the best one of each turn",
                      {"Redrive on SQLite": lambda: retries_a_second(bench, size)}, lambda: best_peer(bench, size))
