"""Requests of ten times the usual size, and a retry against a target that takes 200 ms."""

import json
import statistics
import time
from collections.abc import Callable

from benchmarks.wide import milliseconds
from harness import Bench, Engine, peak_megabytes
from parked import backlog_of

SLOW_TRANSACTIONS = 800


def client(note: str = "") -> dict[str, object]:
    return {"officeId": 1, "legalFormId": 1, "firstname": "A", "lastname": "B", "active": False, "locale": "en",
            "address": [{"street": note}]}


def large_command(engine: Engine, size: int) -> None:
    engine.call("/clients", json.dumps(client("x" * size)).encode())


def batch(engine: Engine, size: int) -> None:
    items = [{"requestId": number, "method": "POST", "relativeUrl": "clients", "body": json.dumps(client())}
             for number in range(size)]
    if {item["statusCode"] for item in engine.call("/batches", json.dumps(items).encode())} != {200}:
        raise SystemExit("strain went wrong: an item of the batch failed")


def run(bench: Bench) -> None:
    requests: dict[str, tuple[Callable[[Engine, int], None], int]] = {
        "a command of {:,} bytes": (large_command, 400_000), "a batch of {:,}": (batch, 100)}
    print("strain")
    for title, (send, usual) in requests.items():
        for size in (usual, 10 * usual):
            with bench.engine() as engine:
                engine.get("/recovery/info")
                with open(f"/proc/{engine.process}/clear_refs", "w", encoding="ascii") as peak:
                    peak.write("5")  # Forgets the peak that hashing the password made.
                before = peak_megabytes(engine)
                median = statistics.median(milliseconds(lambda: send(engine, size)) for _ in range(5))
                print(f"  {title.format(size):<32}{median:>9,.1f} ms, {peak_megabytes(engine) - before} MB more")
    with backlog_of(bench, SLOW_TRANSACTIONS, delay=0.2) as backlog:
        began = time.perf_counter()
        backlog.retry_all().communicate()
        rate = SLOW_TRANSACTIONS / (time.perf_counter() - began)
        if backlog.parked():
            raise SystemExit("strain went wrong: transactions are still parked")
    print(f"  a target that takes 200 ms: {rate:,.0f} a second, of the 160 that 32 connections allow", flush=True)
