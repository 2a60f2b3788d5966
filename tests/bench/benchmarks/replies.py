"""10,000 stored waits: the memory that they take, what they cost other requests, and how soon a caller hears."""

import http.client
import json
import os
import queue
import statistics
import threading
import time
import urllib.parse
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from harness import Bench, Engine

WAITS = 10_000
CALLERS = 200
SAMPLES = 1000
START = "/recovery/flows/pay/transactions"

correlation_ids: queue.Queue[str] = queue.Queue()


class Responder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.wfile.write(b"HTTP/1.1 202 Accepted\r\nContent-Length: 0\r\n\r\n")
        correlation_ids.put(self.headers["X-Correlation-Id"])


class Line:
    """One kept-alive connection to the engine."""

    def __init__(self, engine: Engine) -> None:
        self.url = urllib.parse.urlsplit(engine.url)
        self.headers = engine.headers
        self.connection = http.client.HTTPConnection(self.url.netloc)

    def send(self, path: str, body: Any = None, **headers: str) -> None:
        self.connection.request("GET" if body is None else "POST", self.url.path + path,
                                None if body is None else json.dumps(body).encode(), self.headers | headers)

    def receive(self, status: int) -> None:
        answer = self.connection.getresponse()
        text = answer.read()
        if answer.status != status:
            raise SystemExit(f"expected {status}, got {answer.status}: {text!r}")

    def time_ms(self, path: str, body: Any = None) -> float:
        start = time.perf_counter()
        self.send(path, body)
        self.receive(200)
        return (time.perf_counter() - start) * 1000


def resident_mb(engine: Engine) -> float:
    return int(Path(f"/proc/{engine.process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def other_requests(line: Line) -> str:
    group = {"officeId": 1, "active": False}
    reads = [line.time_ms("/businessdate") for _ in range(SAMPLES)]
    writes = [line.time_ms("/groups", group | {"name": f"G{time.time_ns()}"}) for _ in range(SAMPLES)]
    return f"read {statistics.median(reads):.2f} ms, command {statistics.median(writes):.2f} ms"


def start_waits(engine: Engine, count: int) -> None:
    line = Line(engine)
    for number in range(count):
        line.send(START, {"reference": f"PAY-{number}", "amount": 10})
        line.receive(202)


def hearing_ms(caller: Line, replier: Line) -> float:
    """From before the reply is sent, so that it includes storing it."""
    caller.send(START + "?wait=30", {"amount": 10})
    correlation_id = correlation_ids.get(timeout=30)
    time.sleep(0.01)
    start = time.perf_counter()
    replier.send("/recovery/replies", {"status": "COMPLETED"}, **{"X-Correlation-Id": correlation_id})
    caller.receive(200)
    heard = time.perf_counter()
    replier.receive(202)
    return (heard - start) * 1000


def measure(title: str, engine: Engine) -> None:
    line = Line(engine)
    before = other_requests(line)
    idle = resident_mb(engine)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: start_waits(engine, WAITS // 8), range(8)))
    for _ in range(WAITS):
        correlation_ids.get(timeout=60)
    print(f"replies on {title}, with {WAITS:,} waits")
    print(f"  memory above idle     {resident_mb(engine) - idle:.1f} MB")
    print(f"  medians without them  {before}\n  medians with them     {other_requests(line)}")
    replier = Line(engine)
    times = sorted(hearing_ms(line, replier) for _ in range(CALLERS))
    print(f"  reply sent to caller answered: median {statistics.median(times):.1f} ms, "
          f"99th percentile {times[CALLERS * 99 // 100 - 1]:.1f} ms", flush=True)


def run(bench: Bench) -> None:
    ThreadingHTTPServer.request_queue_size = 128
    with ThreadingHTTPServer(("127.0.0.1", 0), Responder) as responder, bench.postgres() as postgres:
        threading.Thread(target=responder.serve_forever, daemon=True).start()
        flow = (f'[[flow]]\nname = "pay"\n[[flow.step]]\nname = "confirm"\n'
                f'url = "http://127.0.0.1:{responder.server_port}/"\nreply = {{ timeout = 3600 }}\n')
        for title, database in (("SQLite", None), ("PostgreSQL", postgres.new_database())):
            with bench.engine(database, configuration=flow) as engine:
                measure(title, engine)
        responder.shutdown()
