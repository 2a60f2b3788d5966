"""POST /clients through HTTP, signed in and each under a random key of its own, until it is durably stored."""

import datetime
import json
import subprocess
from pathlib import Path

from harness import Bench

CONNECTIONS = 16
SECONDS = 4


def commands_a_second(bench: Bench, database: str | None) -> float:
    with bench.engine(database) as engine:
        today = datetime.date(*engine.get("/businessdate/BUSINESS_DATE")["date"])
        headers = [f"--header={name}: {value}" for name, value in engine.headers.items()]
        script = Path(__file__).with_suffix(".lua")
        printed = subprocess.run(
            ["wrk", "--threads=1", f"--connections={CONNECTIONS}", f"--duration={SECONDS}s", f"--script={script}",
             *headers, engine.url + "/clients", "--", today.strftime("%d %B %Y")],
            stdout=subprocess.PIPE, text=True, check=True)
        load = json.loads(printed.stdout.splitlines()[-1])
        stored = engine.get("/clients?limit=1")["totalFilteredRecords"]
    # The requests in flight when wrk stops are stored but not counted.
    if load["errors"] or not load["answered"] <= stored <= load["answered"] + CONNECTIONS:
        raise SystemExit(f"intake went wrong: {load}, and {stored} clients stored")
    return float(load["answered"] / load["seconds"])


def run(bench: Bench) -> None:
    with bench.postgres() as postgres:
        bench.compare(
            f"intake: commands a second over {CONNECTIONS} connections",
            {
                "Redrive on SQLite": lambda: commands_a_second(bench, None),
                "Redrive on PostgreSQL": lambda: commands_a_second(bench, postgres.new_database()),
            },
            lambda: bench.peer("intake.js", "--runs=1", f"--clients={CONNECTIONS}")["commandsPerSec"]["median"],
        )
