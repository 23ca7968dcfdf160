"""Stand-ins for the webhook's Service."""

import random
import select
import socket
import ssl
import threading
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer


class Balancer:
    """Picks a replica for each request, under the first one's certificate. `replicas` may be added to."""

    def __init__(self, first):
        self.replicas = replicas = [first]

        class Forward(BaseHTTPRequestHandler):
            def do_POST(self):
                review = self.rfile.read(int(self.headers["Content-Length"]))
                try:
                    status, answer = random.choice(replicas).call("POST", self.path, review)
                except OSError:
                    status, answer = 503, "no replica"
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(answer.encode())))
                self.end_headers()
                self.wfile.write(answer.encode())

            def log_message(self, *_):
                pass

        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(first.tls / "tls.crt", first.tls / "tls.key")
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Forward)
        self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def __enter__(self):
        self.replicas[0].register(self.port)
        return self

    def __exit__(self, *_):
        del self.replicas[1:]
        self.replicas[0].unregister()
        self._server.shutdown()
        self._server.server_close()


class Switchboard:
    """Picks a replica for each connection, as a Service does, and leaves TLS to the two ends.

    `ports` are the replicas' and may be changed at any time. `connections` counts those made to each.
    """

    def __init__(self, *ports):
        self.ports = list(ports)
        self.connections = Counter()
        self._callers = set()
        self._changed = threading.Condition()
        board = self

        class Connect(BaseRequestHandler):
            def handle(self):
                board._connect(self.request)

        self._server = ThreadingTCPServer(("127.0.0.1", 0), Connect)
        self._server.daemon_threads = True
        self.port = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def hang_up(self):
        """Ends every connection, and waits until its caller knows. No request may be under way."""
        with self._changed:
            for caller in self._callers:
                with suppress(OSError):
                    caller.shutdown(socket.SHUT_WR)
            ended = set(self._callers)
            assert self._changed.wait_for(lambda: not ended & self._callers, 60)

    def _connect(self, caller):
        port = random.choice(self.ports)
        with self._changed:
            self._callers.add(caller)
            self.connections[port] += 1
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as replica:
            other = {caller: replica, replica: caller}
            for end in other:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (source := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                other[source].sendall(data)
        with self._changed:
            self._callers.remove(caller)
            self._changed.notify_all()
