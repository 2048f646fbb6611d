"""A web server on loopback that misbehaves to order."""

import collections
import contextlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PAGE = b"\n<!DOCTYPE html><html>Sign in to download this file.</html>"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.hits[self.path] += 1
        body, *faults = server.files.get(self.path, [b"", 404])
        fault = faults[0] if faults else None
        if self.path in server.files:
            server.files[self.path] = [body, *faults[1:]]
        if isinstance(fault, int):
            return self.send_error(fault)
        if fault == "silent":
            return server.closing.wait()
        body = PAGE if fault == "page" else body
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.resumes else 0
        server.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("ETag", str(hash(body)))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        body = body[start:]
        if fault != "cut, length unsaid":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        if fault == "stall":
            server.stalled.set()
            server.closing.wait()
        elif fault not in ("cut", "cut, length unsaid"):
            time.sleep(0.5 if fault == "slow" else 0)
            with contextlib.suppress(ConnectionError):
                self.wfile.write(body[len(body) // 2 :])
        return None

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.hits = {}, collections.Counter()
        self.resumes, self.starts = False, []
        self.stalled, self.closing = threading.Event(), threading.Event()

    def publish(self, path, body, *faults):
        """Serve `body` at `path`, after answering one request with each fault. Returns the address."""
        self.files[path] = [body, *faults]
        return f"http://127.0.0.1:{self.server_port}{path}"


@contextlib.contextmanager
def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
