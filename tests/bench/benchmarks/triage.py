"""An operator's questions on a million attempts, a tenth of them failed and open, and the window under that load."""

import json
import os
import sqlite3
import statistics
import subprocess
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from harness import Bench, Engine

ATTEMPTS = 1_000_000
FAILED = ATTEMPTS // 10
RARE_WORD = "0012345"
QUESTIONS = {
    "countByErrorCode": "count by cause",
    "pageAt90Percent": "page at 90% depth",
    "searchFailed": "payload search",
    "failuresPerHour": "failures per hour, 30 days",
}

# Shaped like the peer's rows: its payload, and twenty causes of uneven size. A fifth are clients under freed keys,
# which a run can send.
FILL = """
WITH RECURSIVE numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < :attempts),
seeds AS (SELECT i, i % 10 = 3 AS failed, i / 10 % 5 = 0 AS client, 100000 + i * 7919 % 200000 AS account,
                 i / 10 * 37 % 100 AS draw FROM numbers)
INSERT INTO commands (change_number, action_name, entity_name, status, idempotency_key, original_key, target_id,
                      maker_id, made_at, currency, status_code, result, body)
SELECT i, iif(client, 'CREATE', iif(i / 10 % 2, 'DEPOSIT', 'WITHDRAWAL')), iif(client, 'CLIENT', 'SAVINGSACCOUNT'),
    iif(failed, 5, 1), printf('key-%x', i) || iif(failed AND client, '_RE1', ''), printf('key-%x', i),
    iif(client, 0, account), 1, :start + :span * i / :attempts, iif(client, NULL, 'USD'), iif(failed, 403, 200),
    CAST(iif(failed, printf('{"httpStatusCode":"403","defaultUserMessage":"The request breaks a domain rule.","errors":'
        || '[{"userMessageGlobalisationCode":"error.msg.rule.%d"}]}', draw * draw * draw / 50000), '{}') AS BLOB),
    CAST(iif(client,
        printf('{"officeId":1,"legalFormId":1,"firstname":"Customer","lastname":"Number %d","externalId":"EXT-%010d",'
            || '"active":true,"activationDate":"%s","dateFormat":"yyyy-MM-dd","locale":"en"}', i, i, date()),
        printf('{"transactionDate":"15 January 2026","transactionAmount":%d,"paymentTypeId":1,"dateFormat":'
            || '"dd MMMM yyyy","locale":"en","accountNumber":"%012d","receiptNumber":"RCPT-%010d","note":"Monthly '
            || 'repayment collected by the field officer at the weekly centre meeting"}', 100 + i % 907, account, i)
    ) AS BLOB)
FROM seeds
"""


def fill(store: Path) -> None:
    span = 29 * 24 * 3600 * 1000
    with closing(sqlite3.connect(store / "engine.db")) as database, database:
        database.execute(FILL, {"attempts": ATTEMPTS, "span": span, "start": int(time.time() * 1000) - span})


def output_of(engine: Engine, *command: str | Path) -> bytes:
    home = str(engine.store.parent)
    environment = os.environ | {"REDRIVE_PASSWORD": engine.password, "QT_QPA_PLATFORM": "offscreen",
                                "XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home}
    ended = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False)
    if ended.returncode not in (0, 1):  # With 1 a verb says that some case is not ready.
        raise SystemExit(f"{command} ended with {ended.returncode}")
    return ended.stdout


def figures_of(bench: Bench, engine: Engine, program: str, argument: str) -> Any:
    return json.loads(output_of(engine, bench.program.with_name(program), engine.url, engine.store.parent / "state", argument))


def verb_ms(bench: Bench, engine: Engine, verb: str) -> float:
    start = time.perf_counter()
    output_of(engine, bench.program, *verb.split(), "--json", "--url", engine.url, "--user", "admin",
              "--state", engine.store.parent / "state")
    return (time.perf_counter() - start) * 1000


def window_line(figures: Any) -> str:
    return (f"{figures['seconds']} s; longest stall {figures['longestStallMs']} ms, "
            f"{figures['stallsOver50Ms']} over 50 ms; peak {figures['peakMb']} MB")


def run(bench: Bench) -> None:
    with bench.engine() as engine:
        fill(engine.store)
        syncing = figures_of(bench, engine, "window_bench", "sync")
        desk = figures_of(bench, engine, "desk_bench", RARE_WORD)
        verbs = {verb: statistics.median(verb_ms(bench, engine, verb) for _ in range(bench.runs))
                 for verb in ("status", "causes commands", "list commands")}
        running = figures_of(bench, engine, "window_bench", "run")
    found = {name: desk[name]["found"] for name in QUESTIONS}
    if found != {"countByErrorCode": FAILED, "pageAt90Percent": 50, "searchFailed": found["searchFailed"] or 1,
                 "failuresPerHour": FAILED} or running["succeeded"] != FAILED // 5:
        raise SystemExit(f"triage went wrong: {found}, and {running['succeeded']} retries succeeded")
    peer = bench.peer("triage.js", str(ATTEMPTS))["fineractIndexesMs"] if bench.peers else {}

    print(f"triage: milliseconds on {ATTEMPTS:,} attempts, {FAILED:,} of them failed and open")
    for name, title in QUESTIONS.items():
        ours = desk[name]["ms"]
        print(f"  {title:<32}{ours:>9,.1f}" + (f"  peer {peer[name]:,.1f}  {peer[name] / ours:.1f}x" if peer else ""))
    for title, ms in {"overview": desk["overview"]["ms"], "cold: opening the index": desk["open"]["ms"],
                      "cold: first search": desk["firstSearch"]["ms"],
                      **{"redrivectl " + verb: ms for verb, ms in verbs.items()},
                      "window shown": running["shownMs"], "window with its figures": running["figuresMs"]}.items():
        print(f"  {title:<32}{ms:>9,.1f}")
    print(f"  window, first sync: {window_line(syncing)}")
    print(f"  window, retrying {running['succeeded']:,}: {window_line(running)}", flush=True)
