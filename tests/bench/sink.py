"""A target that counts its deliveries: sink.py [SECONDS_TO_ANSWER]. It prints its port.

It stands in for the peers' sink where they are absent, and for a slow target.
"""

import asyncio
import json
import re
import sys
import time

DELAY = float(sys.argv[1]) if len(sys.argv) > 1 else 0


class Sink:
    def __init__(self) -> None:
        self.status = 200
        self.reset()

    def reset(self) -> None:
        self.keys: set[bytes] = set()
        self.counts = {"requests": 0, "duplicates": 0, "lastNewKeyAtMs": 0}

    def control(self, path: str) -> bytes:
        if path.startswith("/_status/"):
            self.status = int(path.rpartition("/")[2])
        elif path == "/_reset":
            self.reset()
        return json.dumps(self.counts | {"distinct": len(self.keys)}).encode()

    def deliver(self, key: bytes) -> None:
        self.counts["requests"] += 1
        if self.status == 200 and key in self.keys:
            self.counts["duplicates"] += 1
        elif self.status == 200:
            self.keys.add(key)
            self.counts["lastNewKeyAtMs"] = int(time.time() * 1000)

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                headers = dict(re.findall(rb"\n([\w-]+): ([^\r]*)", head.lower()))
                await reader.readexactly(int(headers.get(b"content-length", 0)))
                path = head.split()[1].decode()
                if path.startswith("/_"):
                    status, body = 200, self.control(path)
                else:
                    self.deliver(headers[b"idempotency-key"])
                    status, body = self.status, b"{}"
                    if DELAY and status == 200:
                        await asyncio.sleep(DELAY)
                writer.write(b"HTTP/1.1 %d Status\r\nContent-Length: %d\r\n\r\n%s" % (status, len(body), body))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()


async def main() -> None:
    server = await asyncio.start_server(Sink().serve, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
