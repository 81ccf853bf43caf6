"""An office's proxy on loopback. It speaks HTTP and SOCKS 5, and takes every name for this computer."""

import contextlib
import select
import socket
import socketserver
import struct
import threading
from urllib.parse import urlsplit


class Proxy(socketserver.ThreadingTCPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.place = f"127.0.0.1:{self.server_address[1]}"
        self.hosts = []

    def __enter__(self):
        self._thread = threading.Thread(target=self.serve_forever, args=(0.01,))
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        self._thread.join()


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        client, first = self.request, self.request.recv(65536)
        if first[:1] == b"\5":
            client.sendall(b"\5\0")
            asked = client.recv(300)
            host, (port,), first = asked[5:-2].decode(), struct.unpack(">H", asked[-2:]), b""
            client.sendall(b"\5\0\0\1" + bytes(6))
        else:
            method, target = first.decode().split()[:2]
            url = urlsplit(f"//{target}" if method == "CONNECT" else target)
            host, port = url.hostname, url.port
            first = b"" if method == "CONNECT" else first.replace(f"http://{url.netloc}".encode(), b"", 1)
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n" if method == "CONNECT" else b"")
        self.server.hosts.append(host)
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)) as server:
            server.sendall(first)
            while (ready := select.select([client, server], [], [], 10)[0]) and (data := ready[0].recv(65536)):
                (server if ready[0] is client else client).sendall(data)
