"""The standing-instruction job, started and watched through REST, on the shipped settings and full durability.

The load is the peer's: two instructions an account, each to some other account, and every 20th short of funds. It is
written straight into the store, which is not timed. STANDING_INSTRUCTIONS sets their number.
"""

import datetime
import os
import sqlite3
import subprocess
import time
from contextlib import closing

from harness import Bench, Engine, peak_megabytes

COUNT = int(os.environ.get("STANDING_INSTRUCTIONS", 100_000))
ACCOUNTS = COUNT // 2
SHORT = COUNT // 20
OPENING_BALANCE = 1_000_000
JULIAN_DAY_OF_ORDINAL_0 = 1_721_425


def load(today: datetime.date) -> str:
    day = today.toordinal() + JULIAN_DAY_OF_ORDINAL_0

    def numbers(last: int) -> str:
        return f"WITH RECURSIVE n(i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i < {last})"

    return f"""
        INSERT INTO clients (display_name, first_name, last_name, mobile, submitted_on, activated_on)
        VALUES ('Ada Obi', 'Ada', 'Obi', '', '{today}', '{today}');
        INSERT INTO savings_accounts (client_id, product_id, submitted_on, approved_on, activated_on, balance)
        {numbers(ACCOUNTS)} SELECT 1, 1, '{today}', '{today}', '{today}', '{OPENING_BALANCE}.00' FROM n;
        INSERT INTO standing_instructions (from_account_id, to_account_id, priority, status, next_due, frequency,
            recurrence_interval, on_day, on_month, valid_from, amount, currency, name)
        {numbers(COUNT)} SELECT 1 + i % {ACCOUNTS}, 1 + (i + 1 + (i * i % 1000003) * 7919 % {ACCOUNTS - 1}) % {ACCOUNTS},
            1 + i / 3 % 4, 1, {day}, 0, 1, 0, 0, {day},
            CASE WHEN i % 20 = 0 THEN {OPENING_BALANCE * 1000} ELSE 10 + i % 90 END || '.00', 'USD', 'Instruction ' || i
        FROM n;"""


def write(engine: Engine, database: str | None, script: str) -> None:
    if database:
        subprocess.run(["psql", "-Xq", "-v", "ON_ERROR_STOP=1", database], text=True, check=True,
                       input=script + "VACUUM ANALYZE; CHECKPOINT;")
        return
    with closing(sqlite3.connect(engine.store / "engine.db")) as store:
        store.executescript(script + "PRAGMA wal_checkpoint(TRUNCATE);")


def check(engine: Engine, database: str | None) -> None:
    query = """SELECT (SELECT count(*) FROM instruction_history), (SELECT count(*) FROM account_transfers),
        (SELECT count(*) FROM savings_transactions), (SELECT count(*) FROM instruction_cases),
        (SELECT sum(CAST(replace(balance, '.', '') AS BIGINT)) FROM savings_accounts)"""
    if database:
        row = subprocess.run(["psql", "-XAt", "-c", query, database], stdout=subprocess.PIPE, text=True, check=True)
        found = tuple(map(int, row.stdout.split("|")))
    else:
        with closing(sqlite3.connect(engine.store / "engine.db")) as store:
            found = store.execute(query).fetchone()
    if found != (COUNT, COUNT - SHORT, 2 * (COUNT - SHORT), SHORT, ACCOUNTS * OPENING_BALANCE * 100):
        raise SystemExit(f"the job went wrong: history, transfers, postings, cases and cents are {found}")


def instructions_a_second(bench: Bench, database: str | None, peaks: list[int]) -> float:
    with bench.engine(database) as engine:
        write(engine, database, load(datetime.date(*engine.get("/businessdate/BUSINESS_DATE")["date"])))
        began = time.perf_counter()
        engine.post("/jobs/short-name/STI_EXEC?command=executeJob")
        while engine.get("/jobs/short-name/STI_EXEC")["currentlyRunning"]:
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        peaks.append(peak_megabytes(engine))
        check(engine, database)
    return COUNT / seconds


def run(bench: Bench) -> None:
    peaks: list[int] = []
    arguments = [str(COUNT), "--runs=1", "--clients=1", "--per-commit=1000"]
    with bench.postgres() as postgres:
        bench.compare(
            f"standing-instructions: instructions a second, of {COUNT:,}",
            {
                "Redrive on SQLite": lambda: instructions_a_second(bench, None, peaks),
                "Redrive on PostgreSQL": lambda: instructions_a_second(bench, postgres.new_database(), peaks),
            },
            lambda: bench.peer("standing-instructions.js", *arguments)["instructionsPerSec"]["median"],
        )
    print(f"  the engine's peak memory was {max(peaks)} MB")
