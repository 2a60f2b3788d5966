"""Every screen, verb and REST listing at two sizes, on awkward data, and a desk that is far from its server.

A tenth of the attempts failed, with 3,000 causes. Half are on one account, in a few amounts, so that they look alike.
One payload in fifty is 8 KB long. Whatever takes much more than ten times as long at ten times the size is marked.
"""

import os
import socket
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from urllib.parse import urlsplit

from benchmarks.triage import figures_of, verb_ms
from harness import Bench, Engine

SIZES = [int(size) for size in os.environ.get("WIDE_SIZES", "100000,1000000").split(",")]
FILL = """
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < :attempts),
seeds AS (SELECT i, i % 10 = 3 AS failed, iif(i / 10 % 2, 1, 2 + i * 7919 % 50000) AS account FROM numbers)
INSERT INTO commands (change_number, action_name, entity_name, status, idempotency_key, original_key, target_id,
                      maker_id, made_at, currency, status_code, result, body)
SELECT i, 'WITHDRAWAL', 'SAVINGSACCOUNT', iif(failed, 5, 1), printf('key-%x', i) || iif(failed, '_RE1', ''),
    printf('key-%x', i), account, 1, :start + :span * i / :attempts, 'USD', iif(failed, 403, 200),
    CAST(iif(failed, printf('{"errors":[{"userMessageGlobalisationCode":"error.msg.rule.%s"}]}',
        char(97 + i / 10 % 15, 97 + i / 150 % 20, 97 + i / 3000 % 10)), '{}') AS BLOB),
    CAST(printf('{"transactionDate":"%s","transactionAmount":%d,"dateFormat":"yyyy-MM-dd","locale":"en","note":"%s"}',
        date(), iif(account = 1, 10 + i % 7, 10 + i % 9001), 'Taken by the field officer '
        || iif(i / 10 % 50 = 0, hex(randomblob(4000)), i)) AS BLOB)
FROM seeds
"""
VERBS = [
    "status", "causes commands", "list commands", "list commands --filter officer", "show commands 13", "overview",
    "retry commands --all --dry-run", "chart failures --range 30d", "chart causes --range 30d",
    "chart retry-rate --range 30d", "chart time-to-resolve --range 30d", "codes suggest", "business-date show",
    "export commands --output {folder}/cases.csv", "export commands --output {folder}/cases.xlsx",
    "assign commands --all --to Payments", "dismiss commands --all --yes --reason bench",
    "restore commands --all --yes --reason bench", "runs list", "runs show 1", "journal --filter case:13", "journal",
    "handover --since 7d",
]
PATHS = [
    "/audits?paged=true&limit=50", "/audits?paged=true&limit=50&offset={deep}", "/audits?paged=true&limit=50&status=5",
    "/audits?paged=true&limit=50&savingsAccountId=1", "/audits?paged=true&limit=50&orderBy=madeOnDate&sortOrder=DESC",
    "/audits/13", "/audits/searchtemplate", "/makercheckers", "/recovery/commands/changes?limit=1000", "/recovery/info",
]


def milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


@contextmanager
def far_away(engine: Engine, round_trip: float) -> Iterator[Engine]:
    """The same engine behind a relay that holds up the start of each request."""
    address = urlsplit(engine.url)
    last_spoke: dict[socket.socket, bool] = {}

    def relay(source: socket.socket, sink: socket.socket, client: socket.socket) -> None:
        with suppress(OSError), source:
            while data := source.recv(1 << 20):
                if source is client and not last_spoke.get(client):
                    time.sleep(round_trip)
                last_spoke[client] = source is client
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def accept(listener: socket.socket) -> None:
        with suppress(OSError):
            while True:
                client = listener.accept()[0]
                server = socket.create_connection((address.hostname, address.port or 80))
                for source, sink in ((client, server), (server, client)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=relay, args=(source, sink, client), daemon=True).start()

    with socket.create_server(("127.0.0.1", 0), backlog=128) as listener:
        threading.Thread(target=accept, args=(listener,), daemon=True).start()
        yield replace(engine, url=f"http://127.0.0.1:{listener.getsockname()[1]}{address.path}")


def measure(bench: Bench, size: int) -> dict[str, float]:
    with bench.engine() as engine:
        span = 29 * 24 * 3600 * 1000
        with closing(sqlite3.connect(engine.store / "engine.db")) as database, database:
            database.execute(FILL, {"attempts": size, "span": span, "start": int(time.time() * 1000) - span})
        times = {"first sync": verb_ms(bench, engine, "status")}
        for path in PATHS:
            times["GET " + path] = milliseconds(lambda: engine.get(path.format(deep=size * 9 // 10)))
        for verb in VERBS:
            times[verb] = verb_ms(bench, engine, verb.format(folder=engine.store.parent))
        with far_away(engine, 0.1) as far:
            times["100 ms away: status"] = verb_ms(bench, far, "status")
        window = figures_of(bench, engine, "window_bench", "tour")
    times["window: start"] = window["figuresMs"]
    times |= {"window: " + name: step["ms"] for name, step in window["steps"].items()}
    name, worst = max(window["steps"].items(), key=lambda step: int(step[1]["stallMs"]))
    print(f"wide: at {size:,} the window's longest stall is {worst['stallMs']} ms ({name}), its peak {window['peakMb']} MB, "
          f"and ten idle seconds cost {window['idleMs']} ms", flush=True)
    return times


def run(bench: Bench) -> None:
    results = [measure(bench, size) for size in SIZES]
    print(f"wide: milliseconds{'':<54}" + "".join(f"{size:>11,}" for size in SIZES))
    for name, last in results[-1].items():
        outgrows = last > 100 and last / max(results[0][name], 1) > 1.5 * SIZES[-1] / SIZES[0]
        print(f"  {name:<70}" + "".join(f"{times[name]:>11,.0f}" for times in results) + ("  grows fast" if outgrows else ""))
