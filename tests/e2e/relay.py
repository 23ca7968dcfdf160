"""A proxy in front of the API server, which a test can cut. It relays to that one port, whatever is asked."""

import base64
import contextlib
import select
import socket
import ssl
import threading


class Relay:
    """Speaks HTTP CONNECT and SOCKS5. With `login` it wants that user:password; with `pair` it speaks TLS."""

    def __init__(self, cluster, login="", pair=None):
        self.asked_for = []
        self.open = True
        self._api_port = cluster.port
        self._login = login
        self._tls = pair and ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        if pair:
            self._tls.load_cert_chain(pair.certificate, pair.key)
        self._peers = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()

    def cut(self):
        """Breaks every connection. Set `open` to False first to turn new ones away too."""
        while self._peers:
            with contextlib.suppress(OSError):
                self._peers.pop().shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=self._listener.accept()[:1], daemon=True).start()

    def _serve(self, plain):
        with contextlib.suppress(OSError), plain:
            self._peers.append(plain)
            peer = self._tls.wrap_socket(plain, server_side=True) if self._tls else plain
            greeting = peer.recv(4096)
            if self.open and (
                self._socks(peer, greeting) if greeting[:1] == b"\5" else self._connect(peer, greeting)
            ):
                self._copy(peer)

    def _connect(self, peer, request):
        self.asked_for += request.decode().split()[1:2]
        allowed = base64.b64encode(self._login.encode()) in request
        peer.sendall(b"HTTP/1.1 200 OK\r\n\r\n" if allowed else b"HTTP/1.1 407 Log in\r\n\r\n")
        return allowed

    def _socks(self, peer, _greeting):
        peer.sendall(b"\5\2" if self._login else b"\5\0")
        if self._login:
            expected = b"\1" + b"".join(bytes([len(part)]) + part.encode() for part in self._login.split(":"))
            allowed = peer.recv(4096) == expected
            peer.sendall(b"\1\0" if allowed else b"\1\1")
            if not allowed:
                return False
        request = peer.recv(4096)
        self.asked_for.append(f"{request[5:-2].decode()}:{int.from_bytes(request[-2:], 'big')}")
        peer.sendall(b"\5\0\0\1" + bytes(6))
        return True

    def _copy(self, peer):
        with socket.create_connection(("127.0.0.1", self._api_port)) as server:
            while True:
                for source in select.select([peer, server], [], [])[0]:
                    if not (data := source.recv(1 << 16)):
                        return
                    (server if source is peer else peer).sendall(data)
