"""`kill -9` near half way through `redrivectl retry transactions --all`, timed from the kill to the last new delivery.

The engine is started again at once on its port, and the desk is left to find it. A killed desk is followed at once by
`runs resume`. Every setting is the default. The peer is BullMQ with its locks shortened to 2 seconds; the other peers
never finish without an operator.
"""

import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass

from harness import Bench
from parked import Backlog, backlog_of

SIZE = 20_000
KILL_AT = 0.473  # Where the peer's script kills its worker.
PEERS = "bullmq-always,bullmq-everysec"

Desk = subprocess.Popen[str]


@dataclass(frozen=True)
class Recovery:
    seconds: float
    duplicates: int
    delivered_at_kill: int


def kill_engine(backlog: Backlog, desk: Desk) -> Desk:
    assert backlog.engine.kill_and_start
    backlog.engine.kill_and_start()
    return desk


def kill_desk(backlog: Backlog, desk: Desk) -> Desk:
    desk.kill()
    desk.communicate()
    return backlog.start_desk("runs", "resume", "1")


def recover(bench: Bench, kill: Callable[[Backlog, Desk], Desk]) -> Recovery:
    with backlog_of(bench, SIZE) as backlog:
        desk = backlog.retry_all()
        while (delivered := backlog.sink.get("/_stats")["distinct"]) < SIZE * KILL_AT and desk.poll() is None:
            time.sleep(0.005)
        killed_at = time.time()
        desk = kill(backlog, desk)
        printed = desk.communicate()[0]
        seen = backlog.sink.get("/_stats")
        if (desk.returncode, seen["distinct"], backlog.parked()) != (0, SIZE, 0) or delivered == SIZE:
            raise SystemExit(f"kill-recovery went wrong: killed at {delivered}, the sink saw {seen}, and the desk "
                             f"printed {printed}")
    return Recovery(seen["lastNewKeyAtMs"] / 1000 - killed_at, seen["duplicates"], delivered)


def peers_recoveries(bench: Bench) -> dict[str, Recovery]:
    if not bench.peers:
        return {}
    peers = bench.peer("bulk-retry.js", str(SIZE), "--runs=1", "--kill", "--fast-recovery", f"--peer={PEERS}")["peers"]
    runs = {name: peer["runs"][0] for name, peer in peers.items()}
    return {name: Recovery(each["secondsToLastDelivery"] or float("inf"), each["duplicates"], each["deliveredAtKill"])
            for name, each in runs.items()}


def run(bench: Bench) -> None:
    ours = {"Redrive, engine killed": kill_engine, "Redrive, desk killed": kill_desk}
    turns = [{name: recover(bench, kill) for name, kill in ours.items()} | peers_recoveries(bench)
             for _ in range(bench.runs)]
    medians = {name: statistics.median(turn[name].seconds for turn in turns) for name in turns[0]}
    best_peer = min((seconds for name, seconds in medians.items() if name not in ours), default=0)
    print(f"kill-recovery: seconds from the kill to the last new delivery, of {SIZE:,}")
    for name, median in medians.items():
        seconds = [turn[name].seconds for turn in turns]
        duplicates = [turn[name].duplicates for turn in turns]
        killed_at = statistics.median(turn[name].delivered_at_kill for turn in turns)
        ratio = f"  {median / best_peer:.2f} of the best peer's time" if name in ours and best_peer else ""
        print(f"  {name:<24}{median:>6.2f}  ({min(seconds):.2f} to {max(seconds):.2f})  killed at {killed_at:,.0f}, "
              f"{min(duplicates):,} to {max(duplicates):,} duplicates{ratio}", flush=True)
