"""Stands in for the webhook's Service as kube-proxy makes it: a connection keeps its one endpoint."""

import contextlib
import random
import select
import socket
import threading


class Service:
    """Registers itself for `replicas`. `endpoints` may change at any time, and may name a dead replica."""

    def __init__(self, *replicas):
        self.endpoints = list(replicas)
        self._first = replicas[0]
        authorities = "".join((replica.tls / "ca.crt").read_text() for replica in replicas)
        (self._first.tls / "ca.crt").write_text(authorities)
        self._listener = socket.create_server(("127.0.0.1", 0))
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        # Registering waits until this replica is called.
        replicas, self.endpoints = self.endpoints, [self._first]
        self._first.register(self._listener.getsockname()[1])
        self.endpoints = replicas
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._relay, args=self._listener.accept()[:1], daemon=True).start()

    def _relay(self, client):
        address = ("127.0.0.1", random.choice(self.endpoints).port)
        with contextlib.suppress(OSError), client, socket.create_connection(address) as replica:
            while True:
                for source in select.select([client, replica], [], [])[0]:
                    if not (data := source.recv(1 << 16)):
                        return
                    (replica if source is client else client).sendall(data)
