"""A first sync of a Fineract's command log by SQL, against psql's \\copy of the same columns; then one with nothing new."""

import json
import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from harness import ROOT, Bench

SIZES = (10_000, 1_000_000)
FAILURE_EVERY = 100
SHAPES = ROOT / "tests/support/fineract/shapes"
ANSWERS = json.loads((SHAPES / "answers.json").read_text())
BASE = "/fineract-provider/api/v1"

FILL = """
INSERT INTO m_savings_account SELECT n, 1, 'KES' FROM generate_series(2, 50000) n;
INSERT INTO m_portfolio_command_source (id, action_name, entity_name, status, idempotency_key, api_get_url,
    command_as_json, result, result_status_code, savings_account_id, maker_id, made_on_date_utc)
SELECT n, CASE WHEN n % 3 = 0 THEN 'DEPOSIT' ELSE 'WITHDRAWAL' END, 'SAVINGSACCOUNT', CASE WHEN failed THEN 5 ELSE 1 END,
    gen_random_uuid(), '/savingsaccounts/' || account || '/transactions',
    '{"transactionDate":"2026-12-03","transactionAmount":' || n % 9973 + 1 || '.50,"paymentTypeId":1,"note":"Order ' || n
        || '","dateFormat":"yyyy-MM-dd","locale":"en"}',
    CASE WHEN failed THEN :'refusal' ELSE '{"officeId":1,"clientId":1,"savingsId":' || account || ',"resourceId":' || n || '}' END,
    CASE WHEN failed THEN 403 ELSE 200 END, account, 2, now() - interval '29 days' * (1 - n::float / :rows)
FROM generate_series(1, :rows) n, LATERAL (SELECT n % :every = 0 AS failed, n % 49999 + 1 AS account) facts;
VACUUM ANALYZE m_portfolio_command_source, m_savings_account, m_appuser;
"""

# No more than the feed fetches: it leaves out the answers of successes.
COPY = ("\\copy (SELECT id, status, result_status_code, resource_id, made_on_date_utc, action_name, entity_name, "
        "idempotency_key, api_get_url, command_as_json, maker_id, checker_id, checked_on_date_utc, "
        "CASE WHEN status <> 1 THEN result END FROM m_portfolio_command_source) TO ")


class SignIn(BaseHTTPRequestHandler):
    """Stands in for the few REST calls of a sync."""

    def do_GET(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = ANSWERS.get(self.path.removeprefix(BASE).partition("?")[0])
        self.send_response(404 if answer is None else 200)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_GET

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


@contextmanager
def rest_server() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), SignIn) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{BASE}"
        server.shutdown()


def timed(command: list[str], folder: str) -> tuple[float, float, str]:
    """Seconds, peak megabytes and output."""
    started = time.perf_counter()
    environment = os.environ | {"REDRIVE_PASSWORD": "any", "XDG_DATA_HOME": folder}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024, printed


def measure(bench: Bench, url: str, database: str, rows: int) -> tuple[float, float, float, float]:
    with tempfile.TemporaryDirectory(prefix="redrive-bench-") as folder:
        copy, _, _ = timed(["psql", "-Xq", "-c", f"{COPY}'{folder}/copy'", database], folder)
        os.remove(f"{folder}/copy")
        server = ["--url", url, "--user", "operator", "--sql", database, "--json"]
        first, megabytes, printed = timed([str(bench.program), "status", *server], folder)
        if json.loads(printed)["queues"]["commands"] != rows // FAILURE_EVERY:
            raise SystemExit(f"the sync went wrong: {printed}")
        # This verb syncs and then reads no case, so its time is the sync's and the program's start.
        idle, _, _ = timed([str(bench.program), "runs", "list", *server], folder)
    return copy, first, megabytes, idle


def run(bench: Bench) -> None:
    print(f"sync: a Fineract's log by SQL, one row in {FAILURE_EVERY} a failure")
    tables = (SHAPES / "tenant.sql").read_text().replace("{UTC}", "TIMESTAMP WITH TIME ZONE")
    with bench.postgres() as postgres, rest_server() as url:
        for rows in SIZES:
            database = postgres.new_database()
            variables = {"ON_ERROR_STOP": 1, "rows": rows, "every": FAILURE_EVERY, "refusal": json.dumps(ANSWERS["short of funds"])}
            subprocess.run(["psql", "-Xq", *(f"--set={name}={value}" for name, value in variables.items()), database],
                           input=f"{tables};{FILL}", text=True, check=True)
            copy, first, megabytes, idle = map(statistics.median, zip(*(measure(bench, url, database, rows) for _ in range(bench.runs))))
            print(f"  {rows:>9,} rows: \\copy {copy:.2f} s, first sync {first:.2f} s ({first / copy:.1f}x) in "
                  f"{megabytes:.0f} MB, nothing new {idle * 1000:.0f} ms", flush=True)
