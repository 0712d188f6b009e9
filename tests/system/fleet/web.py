"""A JSON service on loopback that can be absent, come back on the same port, or fail."""
import contextlib
import http.server
import json
import socket
import threading


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.receive(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def reply(self, status, value):
        text = b"" if value is None else json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def begin_stream(self):
        self.close_connection = True
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def stream(self, value):
        """In two chunks, since a reader must not take a chunk for a line."""
        line = json.dumps(value).encode() + b"\n"
        for part in (line[:100], line[100:]):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))

    def log_message(self, *_):
        pass


def bind(port):
    bound = socket.socket()
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    bound.bind(("127.0.0.1", port))
    return bound


class Service:
    """Refuses connections until start(). A subclass gives answer(request) and failure()."""

    def __init__(self, port=0, tls=None):
        self.holder = bind(port)  # Keeps the port from other programs while nothing listens.
        self.port = self.holder.getsockname()[1]
        self.tls = tls
        self.listener = None
        self.connections = set()
        self.is_failing = False
        self.failed = []  # The path of each request that was failed on purpose.
        self.is_verbose = False

    def start(self):
        self.listener = bind(self.port)
        self.listener.listen(128)
        threading.Thread(target=self.accept, args=[self.listener], daemon=True).start()
        return self

    def stop(self):
        listener, self.listener = self.listener, None
        for each in filter(None, [listener, *self.connections]):
            with contextlib.suppress(OSError):
                socket.socket.shutdown(each, socket.SHUT_RDWR)

    def close(self):
        self.stop()
        self.holder.close()

    def accept(self, listener):
        with listener, contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self.converse, args=[listener, *listener.accept()],
                                 daemon=True).start()

    def converse(self, listener, connection, address):
        with contextlib.suppress(OSError):
            if self.tls:
                connection = self.tls.wrap_socket(connection, server_side=True)
            self.connections.add(connection)
            if self.listener is listener:
                Handler(connection, address, self)
        self.connections.discard(connection)
        connection.close()

    def receive(self, request):
        if self.is_verbose:
            print(self.port, request.command, request.path, request.body.decode(), flush=True)
        if self.is_failing:
            self.failed.append(request.path)
            request.reply(*self.failure())
        elif reply := self.answer(request):
            request.reply(*reply)
