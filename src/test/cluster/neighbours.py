"""Stands in for an OpenID Connect issuer, and for a collector of traces, which it prints.

Arguments: its own URL, and the keys to publish as JSON.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

URL, KEYS = sys.argv[1:]
DISCOVERY = json.dumps({"issuer": URL, "jwks_uri": f"{URL}/keys"})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.answer(KEYS if self.path == "/keys" else DISCOVERY)

    def do_POST(self) -> None:
        if "Content-Length" in self.headers:
            print(self.rfile.read(int(self.headers["Content-Length"])))
        else:
            while size := int(self.rfile.readline(), 16):
                print(self.rfile.read(size + len(b"\r\n")))
        self.answer("")

    def answer(self, body: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())


ThreadingHTTPServer(("", 8000), Handler).serve_forever()
