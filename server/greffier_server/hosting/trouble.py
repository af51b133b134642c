"""The page that says why the app cannot start. It is served once, since some browsers may not read a temporary file."""

import secrets
import time
import webbrowser
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

from markupsafe import Markup

from greffier_server.hosting.network import LOOPBACK

_PATIENCE_SECONDS = 60
_PAGE = Markup("""<!doctype html>
<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Greffier</title>
<body style="max-width: 40rem; margin: 3rem auto; padding: 0 1rem; font: 1.1rem system-ui">
<h1 lang="fr">Greffier ne peut pas démarrer</h1>
<p lang="fr">Réglez ce qui suit, puis ouvrez-le de nouveau.</p>
<h1 lang="en">Greffier cannot start</h1>
<p lang="en">Mend what follows, then open it again.</p>
<pre lang="en" style="white-space: pre-wrap">{}</pre>""")


def show_trouble(cause: str) -> None:
    path, deadline = f"/{secrets.token_hex(16)}", time.monotonic() + _PATIENCE_SECONDS
    shown: list[bool] = []

    class Handler(BaseHTTPRequestHandler):
        timeout = 1

        def do_GET(self) -> None:
            if self.path != path:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(_PAGE.format(cause).encode(errors="replace"))
            return shown.append(True)

        def log_message(self, *_: object) -> None:
            """There may be no standard error."""

    with HTTPServer((LOOPBACK, 0), Handler) as server:
        Thread(target=webbrowser.open, args=(f"http://{LOOPBACK}:{server.server_port}{path}",), daemon=True).start()
        server.timeout = 1
        while not shown and time.monotonic() < deadline:
            server.handle_request()
