"""A CSV file through an inbox until its last record is durably stored, against sqlite3's .import of the same file.

The time runs from the file's arrival in the folder. One row in 3,333 is bad. The flow's target never answers, so the
transactions wait in the store. FILE_ROWS sets the number of rows.
"""

import os
import socket
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import Bench, peak_megabytes

ROWS = int(os.environ.get("FILE_ROWS", 1_000_000))
BAD_EVERY = 3333

CONFIGURATION = """
[[flow]]
name = "deposits"
[flow.inbox]
folder = "inbox"
poll = 0.02
columns = { account = "integer", amount = "decimal", date = "date", memo = "text" }
[[flow.step]]
name = "post"
url = "http://127.0.0.1:PORT/accounts/{account}/deposits"
"""


def write_rows(path: Path) -> None:
    with path.open("w") as file:
        file.write("account,amount,date,memo\n")
        for row in range(1, ROWS + 1):
            date = "03/04/2027" if row % BAD_EVERY == 0 else f"2027-01-{1 + row % 28:02}"
            file.write(f"{1 + row * 7919 % 50_000},{1 + row % 5000}.{row % 100:02},{date},Deposit {row}\n")
    # Older than the inbox's waiting time.
    os.utime(path, (time.time() - 60, time.time() - 60))


def import_seconds(file: Path) -> float:
    with tempfile.TemporaryDirectory(prefix="redrive-bench-") as folder:
        began = time.perf_counter()
        subprocess.run(["sqlite3", f"{folder}/import.db", f".import --csv {file} rows"], check=True)
        return time.perf_counter() - began


def intake_seconds(bench: Bench, file: Path, peaks: list[int]) -> float:
    with socket.create_server(("127.0.0.1", 0)) as target:
        with bench.engine(configuration=CONFIGURATION.replace("PORT", str(target.getsockname()[1]))) as engine:
            engine.get("/recovery/info")
            began = time.perf_counter()
            os.link(file, engine.store.parent / "inbox" / file.name)
            while not (files := engine.get("/recovery/intake/files")["pageItems"]) or files[0]["state"] in ("waiting", "reading"):
                time.sleep(0.05)
            seconds = time.perf_counter() - began
            peaks.append(peak_megabytes(engine))
    if (files[0]["received"]["records"], files[0]["rejected"]["records"]) != (ROWS, ROWS // BAD_EVERY):
        raise SystemExit(f"the intake went wrong: {files[0]}")
    return seconds


def run(bench: Bench) -> None:
    peaks: list[int] = []
    with tempfile.TemporaryDirectory(prefix="redrive-bench-") as folder:
        file = Path(folder) / "deposits.csv"
        write_rows(file)
        pairs = [(intake_seconds(bench, file, peaks), import_seconds(file)) for _ in range(bench.runs)]
    ours, theirs = (statistics.median(times) for times in zip(*pairs))
    print(f"file-intake: seconds for {ROWS:,} rows")
    print(f"  {'Redrive on SQLite':<22}{ours:>9.2f}  {ours / theirs:.2f}x the time")
    print(f"  {'sqlite3 .import':<22}{theirs:>9.2f}")
    print(f"  the engine's peak memory was {max(peaks)} MB")
