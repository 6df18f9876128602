"""Serves the studio on loopback, to its own pages and to the one user who holds its secret.

The secret travels in a header, never in a cookie, which a browser would also send to other users' ports.
"""

import inspect
import logging
import secrets
import threading
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self, cast

import msgspec

from foyer.core.errors import FoyerError
from foyer.core.events import describe_safely
from foyer.screen import files, loopback

PAGES = Path(__file__).with_name("pages")
API = "/api/"
SECRET_HEADER = "Foyer-Secret"
MAX_REQUEST_BYTES = 4 * 2**20
PATIENCE_S = 30
CLOSES_WITHIN_S = 0.1

_FILES = {"/": PAGES / "index.html"} | {f"/studio/{path.name}": path for path in PAGES.iterdir()}
_HEADERS = {
    "Content-Security-Policy": f"{files.OWN_POLICY}; img-src 'self' data:",  # plans come in replies, behind the secret
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # visitors' words must not outlive their time in the browser's cache
}

log = logging.getLogger(__name__)


class Server(ThreadingHTTPServer):
    """A context manager."""

    def __init__(self, actions: Mapping[str, Callable[..., object]], port: int, uploads: Mapping[str, int]) -> None:
        """`uploads` has the limits of the actions that take a file."""
        self.uploads = uploads
        listener = loopback.listen(port)
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.port: int = listener.getsockname()[1]
        self._secret = secrets.token_urlsafe(24)
        self._tickets: list[str] = []
        self.url = self._address(self._secret)
        self.actions = {name: (action, _arguments_of(action)) for name, action in actions.items()}
        self.actions["enter"] = (lambda: self._secret), _arguments_of(lambda: None)

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[CLOSES_WITHIN_S], name="studio", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def single_use_url(self) -> str:
        """For a browser's command line, which other users can read."""
        self._tickets.append(ticket := secrets.token_urlsafe(24))
        return self._address(ticket)

    def admits(self, given: str) -> bool:
        for known in (self._secret, *self._tickets):
            if secrets.compare_digest(given.encode(), known.encode()):
                self._tickets = [ticket for ticket in self._tickets if ticket != known]
                return True
        return False

    def handle_error(self, request: object, client_address: object) -> None:
        """A page that was closed before its reply is no error."""

    def _address(self, secret: str) -> str:
        return f"http://{loopback.ADDRESS}:{self.port}/#{secret}"


def _arguments_of(action: Callable[..., object]) -> type[msgspec.Struct]:
    fields = [
        (one.name, one.annotation) if one.default is one.empty else (one.name, one.annotation, one.default)
        for one in inspect.signature(action).parameters.values()
    ]
    return msgspec.defstruct("Arguments", fields, forbid_unknown_fields=True)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = PATIENCE_S

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        if not (is_own := loopback.is_from_own_page(cast(Mapping[str, str], self.headers), self.server.port)):
            self._refuse(HTTPStatus.FORBIDDEN, "open the address that `foyer studio` printed, from the address bar")
        return is_own

    def do_GET(self) -> None:
        """Pages hold nothing of the venue's, so they need no secret. The kiosk's screen lends its fonts and helpers."""
        path = self.path.partition("?")[0]
        if file := files.File(_FILES[path], files.OWN_POLICY) if path in _FILES else files.find(path, None):
            self._send(HTTPStatus.OK, file.path.read_bytes(), file.content_type)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        name = self.path.removeprefix(API)
        limit = self.server.uploads.get(name, MAX_REQUEST_BYTES)
        if not self.server.admits(self.headers.get(SECRET_HEADER, "")):
            self._refuse(HTTPStatus.FORBIDDEN, "open the whole address that `foyer studio` printed")
        elif not (length.isdecimal() and len(length) < 10 and int(length) <= limit):
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"a request's limit is {limit:,} bytes")
        elif not (found := self.server.actions.get(name)):
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such action")
        else:
            self._act(*found, self.rfile.read(int(length)))

    def _act(self, action: Callable[..., object], shape: type[msgspec.Struct], content: bytes) -> None:
        try:
            result = action(**msgspec.structs.asdict(msgspec.json.decode(content or b"{}", type=shape)))
        except (FoyerError, OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except Exception as error:
            log.error("%s during %s", described := describe_safely(error), self.path)
            return self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, f"the studio failed ({described})")
        if isinstance(result, bytes):
            return self._send(HTTPStatus.OK, result, "application/octet-stream")
        return self._send(HTTPStatus.OK, msgspec.json.encode(result), "application/json")

    def _refuse(self, status: HTTPStatus, cause: str) -> None:
        self._send(status, cause.encode(errors="replace"), "text/plain; charset=utf-8")

    def _send(self, status: HTTPStatus, content: bytes, content_type: str) -> None:
        self.send_response(status)
        for name, value in (_HEADERS | {"Content-Type": content_type, "Content-Length": str(len(content))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""
