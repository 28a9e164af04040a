"""A proxy on loopback that ends TLS, and speaks plain HTTP to Teddy under Teddy's own address."""

import http.client
import shutil
import ssl
import subprocess
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.needs import need


@contextmanager
def tls_proxy(port, folder):
    class Relay(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = dict(self.headers) | {"Host": f"127.0.0.1:{port}"}
            with closing(http.client.HTTPConnection("127.0.0.1", port)) as teddy:
                teddy.request(self.command, self.path, body, headers)
                reply = teddy.getresponse()
                self.send_response_only(reply.status)
                for name, value in reply.getheaders():
                    if name != "transfer-encoding":
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.read())

        do_POST = do_GET  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.socket = _context(folder).wrap_socket(
            proxy.socket, server_side=True, do_handshake_on_connect=False
        )
        proxy.handle_error = lambda *_: None  # The browser drops its first try at the certificate.
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"https://127.0.0.1:{proxy.server_port}"
        finally:
            proxy.shutdown()


def self_signed(folder):
    """A key and a certificate, for the name `localhost` alone."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    making = [
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-days",
        "1",
        "-subj",
        "/CN=localhost",
    ]
    openssl = need(shutil.which("openssl"), "OpenSSL")
    subprocess.run(
        [openssl, *making, "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    return key, certificate


def _context(folder):
    key, certificate = self_signed(folder)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context
