"""`redrivectl retry transactions --all --yes` on parked transactions, until each is delivered and durably recorded.

The clock runs from the moment that the plan is shown and confirmed, as the peers' runs from "retry all" with a warm
worker. The whole command, with its start, sign-in, sync and plan, is timed too. The desk has seen the transactions
before, as an operator's has. Every setting is the default.
"""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from harness import Bench, Engine, first_line, peak_megabytes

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


@dataclass(frozen=True)
class Figures:
    rate: float
    megabytes: float
    whole_command_rate: float = 0


def retry_all(bench: Bench, size: int) -> Figures:
    with sink_of(bench) as sink, bench.engine(configuration=FLOW.format(sink=sink.url)) as engine, \
            tempfile.TemporaryDirectory(prefix="redrive-bench-") as state:
        def start(*words: str) -> subprocess.Popen[str]:
            return subprocess.Popen(
                [bench.program, *words, "--url", engine.url, "--user", "admin", "--state", state],
                env=os.environ | {"REDRIVE_PASSWORD": engine.password, "XDG_DATA_HOME": state},
                stdout=subprocess.PIPE, text=True)

        def parked() -> Any:
            return json.loads(start("status", "--json").communicate()[0])["queues"]["transactions"]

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
        with start("retry", "transactions", "--all", "--yes", "--reason", "The target is back") as desk:
            first_line(desk)
            confirmed = time.perf_counter()
            usage = os.wait4(desk.pid, 0)[2]
        ended = time.perf_counter()
        megabytes = usage.ru_maxrss / 1024 + peak_megabytes(engine)

        seen = sink.get("/_stats")
        history = engine.get(f"/recovery/transactions/{size}")["history"]
        if (seen["requests"], seen["distinct"], parked(), len(history)) != (size, size, 0, 3):
            raise SystemExit(f"bulk-retry went wrong: the sink saw {seen}, and the last history is {history}")
    return Figures(size / (ended - confirmed), megabytes, size / (ended - began))


def peers_figures(bench: Bench, size: int) -> dict[str, Figures]:
    chosen = [f"--peer={os.environ['BULK_RETRY_PEERS']}"] if "BULK_RETRY_PEERS" in os.environ else []
    return {name: Figures(peer["itemsPerSec"], peer["workerPeakRssMb"] + peer["serverMb"])
            for name, peer in bench.peer("bulk-retry.js", str(size), "--runs=1", *chosen)["peers"].items()}


def run(bench: Bench) -> None:
    for size in SIZES:
        turns = [{"Redrive": retry_all(bench, size)} | peers_figures(bench, size) for _ in range(bench.runs)]
        medians = {name: Figures(*map(statistics.median, zip(*(astuple(turn[name]) for turn in turns))))
                   for name in turns[0]}
        print(f"bulk-retry: transactions a second, of {size:,}, and the peak memory of sender and store together")
        for name, figures in medians.items():
            rates = [turn[name].rate for turn in turns]
            print(f"  {name:<22}{figures.rate:>9,.0f}  ({min(rates):,.0f} to {max(rates):,.0f})  {figures.megabytes:,.0f} MB")
        ours = medians.pop("Redrive")
        best = max(medians.values(), key=lambda figures: figures.rate)
        print(f"  {ours.rate / best.rate:.2f}x the best peer, in {ours.megabytes / best.megabytes:.2f} of its memory; "
              f"the whole command {ours.whole_command_rate:,.0f}, {ours.whole_command_rate / best.rate:.2f}x", flush=True)
