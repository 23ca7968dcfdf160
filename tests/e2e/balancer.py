"""Stands in for the webhook's Service, but picks a replica for each request and not for each connection."""

import random
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Balancer:
    """Serves the first replica's certificate. `replicas` may be added to at any time."""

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
