"""`redrivectl retry transactions --all --yes` on parked transactions, until each is delivered and durably recorded.

The clock runs from the moment that the plan is shown and confirmed, as the peers' runs from "retry all" with a warm
worker. The whole command, with its start, sign-in, sync and plan, is timed too. The desk has seen the transactions
before, as an operator's has. Every setting is the default.
"""

import os
import statistics
import time
from dataclasses import astuple, dataclass

from harness import Bench, first_line, peak_megabytes
from parked import backlog_of

SIZES = [int(size) for size in os.environ.get("BULK_RETRY_SIZES", "20000,200000").split(",")]


@dataclass(frozen=True)
class Figures:
    rate: float
    megabytes: float
    whole_command_rate: float = 0


def retry_all(bench: Bench, size: int, database: str | None = None) -> Figures:
    with backlog_of(bench, size, database) as backlog:
        began = time.perf_counter()
        with backlog.retry_all() as desk:
            first_line(desk)
            confirmed = time.perf_counter()
            usage = os.wait4(desk.pid, 0)[2]
        ended = time.perf_counter()
        megabytes = usage.ru_maxrss / 1024 + peak_megabytes(backlog.engine)

        seen = backlog.sink.get("/_stats")
        history = backlog.engine.get(f"/recovery/transactions/{size}")["history"]
        if (seen["requests"], seen["distinct"], backlog.parked(), len(history)) != (size, size, 0, 3):
            raise SystemExit(f"bulk-retry went wrong: the sink saw {seen}, and the last history is {history}")
    return Figures(size / (ended - confirmed), megabytes, size / (ended - began))


def peers_figures(bench: Bench, size: int) -> dict[str, Figures]:
    if not bench.peers:
        return {}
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
        if not medians:
            continue
        best = max(medians.values(), key=lambda figures: figures.rate)
        print(f"  {ours.rate / best.rate:.2f}x the best peer, in {ours.megabytes / best.megabytes:.2f} of its memory; "
              f"the whole command {ours.whole_command_rate:,.0f}, {ours.whole_command_rate / best.rate:.2f}x", flush=True)
    with bench.postgres() as postgres:
        rate = retry_all(bench, SIZES[0], postgres.new_database()).rate
    print(f"bulk-retry: on PostgreSQL, {rate:,.0f} a second of {SIZES[0]:,}", flush=True)
