"""Serves a fleet's lists and watches from memory, at sizes and rates beyond the lab's API server."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from harness.bench import Bench
from harness.fleet import Fleet

TICK_SECONDS = 0.005


class Replay(ThreadingHTTPServer):
    """While `events_a_second` is above 0, the Applications change their health, one after another."""

    def __init__(self, bench: Bench, fleet: Fleet) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.fleet = fleet
        self.items = {resource: list(texts.values()) for resource, texts in fleet.collections().items()}
        self.events_a_second = 0
        self.events_sent = 0
        self.closing = threading.Event()
        config = {
            "current-context": "replay",
            "clusters": [{"name": "replay", "cluster": {"server": f"http://127.0.0.1:{self.server_port}"}}],
            "contexts": [{"name": "replay", "context": {"cluster": "replay"}}],
        }
        self.kubeconfig = bench.write(f"replay-{fleet.applications}.kubeconfig", config)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def server_close(self) -> None:
        self.closing.set()
        self.shutdown()
        super().server_close()

    def next_event(self) -> str:
        lap, number = divmod(self.events_sent, self.fleet.applications)
        self.events_sent += 1
        text = self.items["applications"][number].replace(
            '"Healthy"', f'"{("Progressing", "Healthy")[lap % 2]}"', 1
        )
        text = text.replace('"resourceVersion":"1"', f'"resourceVersion":"{self.events_sent + 1}"')
        return f'{{"type":"MODIFIED","object":{text}}}\n'


class _Handler(BaseHTTPRequestHandler):
    server: Replay
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        resource, query = url.path.rpartition("/")[2], dict(parse_qsl(url.query))
        if resource not in self.server.items:
            self.send_error(404)
        elif "watch" in query:
            self._watch(resource, float(query.get("timeoutSeconds", 60)))
        else:
            self._list(self.server.items[resource], query)

    def _list(self, items: list[str], query: dict[str, str]) -> None:
        if name := query.get("fieldSelector", "").partition("=")[2]:
            items = [text for text in items if f'"name":"{name}"' in text]
        start = int(query.get("continue", 0))
        end = start + int(query.get("limit", len(items)))
        metadata = {"resourceVersion": "1", "continue": str(end) if end < len(items) else ""}
        body = f'{{"metadata":{json.dumps(metadata)},"items":[{",".join(items[start:end])}]}}'.encode()
        self._begin("Content-Length", str(len(body)))
        self.wfile.write(body)

    def _watch(self, resource: str, seconds: float) -> None:
        self._begin("Transfer-Encoding", "chunked")
        now = time.monotonic()
        end, owed = now + seconds, 0.0
        busy = resource == "applications"
        while now < end and not self.server.closing.wait(TICK_SECONDS if busy else end - now):
            before, now = now, time.monotonic()
            owed += (now - before) * self.server.events_a_second * busy
            while owed >= 1:
                owed -= 1
                self._chunk(self.server.next_event().encode())
        self._chunk(b"")

    def _begin(self, header: str, value: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header(header, value)
        self.end_headers()

    def _chunk(self, content: bytes) -> None:
        self.wfile.write(b"%x\r\n%s\r\n" % (len(content), content))
