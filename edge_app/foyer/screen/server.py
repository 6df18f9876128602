"""Serves the screens on loopback, from a thread of its own: files over HTTP, and the scene over a WebSocket."""

import asyncio
import logging
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import date
from http import HTTPStatus
from pathlib import Path
from typing import Self
from urllib.parse import unquote

import msgspec
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from foyer.core import events
from foyer.core.taps import ChooseLanguage, StepFree
from foyer.language.language import Language
from foyer.screen import files, loopback, messages
from foyer.screen.scene import Change, Scene, ShownPipeline
from foyer.screen.staff import StaffLock

FROZEN_S = 30  # pages report every 5 s
REFRESH_S = 60
MAX_BACKLOG_BYTES = 2**20

# Carries the microphone and speakers of `foyer demo`'s browser.
SoundHandler = Callable[[ServerConnection], Awaitable[None]]

_log = logging.getLogger(__name__)
# The library would log every request, and at its finest level what visitors type.
_library_log = _log.getChild("websockets")
_library_log.setLevel(logging.CRITICAL)


class Screen:
    """A context manager. Its public methods may be called from any thread, and never block."""

    def __init__(
        self,
        pipeline: ShownPipeline | None,
        language: Language,
        send: Callable[[events.Input], None],
        *,
        port: int,
        sound: SoundHandler | None = None,
    ) -> None:
        self._scene = Scene(pipeline, language, browser_sound=sound is not None)
        self._send = send
        self._handlers: dict[str, SoundHandler] = {"/scene": self._attend} | ({"/sound": sound} if sound else {})
        self._pages: set[ServerConnection] = set()
        self._lock = StaffLock()
        self._drawn_at: float | None = None
        self._socket = loopback.listen(port)
        self.port: int = self._socket.getsockname()[1]
        self.url = f"http://{loopback.ADDRESS}:{self.port}/"
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="screen", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._soon(self._closing.set)
        self._thread.join()

    def on_event(self, event: events.Event) -> None:
        self._soon(self._show, lambda: self._scene.follow(event))

    def use(self, pipeline: ShownPipeline | None) -> None:
        """Changes to another bundle, or to none."""
        self._soon(self._show, lambda: self._scene.use(pipeline))

    def set_language(self, language: Language) -> None:
        self._soon(self._show, lambda: self._scene.set_language(language))

    def tell(self, *, keeps_words: bool, knows_as_of: date | None = None) -> None:
        """Sets the small print: whether visitors' words are logged, and the date of content that may be stale."""
        self._soon(self._show, lambda: self._scene.tell(keeps_words, knows_as_of))

    def show_bell(self, state: events.BellState) -> None:
        self._soon(self._show, lambda: self._scene.show_bell(state))

    def undrawn_s(self) -> float | None:
        """Seconds since a page drew a frame; None if none ever has, as on a kiosk with no screen."""
        return None if self._drawn_at is None else time.monotonic() - self._drawn_at

    def _soon(self, callback: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(callback, *arguments)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        async with serve(
            lambda connection: self._handlers[_path(connection.request)](connection),
            sock=self._socket,
            process_request=self._respond,
            compression=None,
            server_header=None,
            open_timeout=5,
            close_timeout=1,
            max_size=messages.MAX_MESSAGE_BYTES,
            logger=_library_log,
        ):
            while not self._closing.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._closing.wait(), REFRESH_S - time.time() % REFRESH_S)
                if self._pages:
                    self._show(self._scene.refresh)

    def _show(self, make_change: Callable[[], Change]) -> None:
        try:
            change = make_change()
        except Exception as error:
            _log.error("%s while updating the screen", events.describe_safely(error))
            return
        if change:
            broadcast(self._pages, msgspec.json.encode(change).decode())
        for page in self._pages:
            if page.transport.get_write_buffer_size() > MAX_BACKLOG_BYTES:  # frozen; it catches up if it returns
                page.transport.abort()

    async def _respond(self, connection: ServerConnection, request: Request) -> Response | None:
        """None lets a WebSocket open."""
        if not loopback.is_from_own_page(request.headers, self.port):
            return connection.respond(HTTPStatus.FORBIDDEN, f"Open {self.url} from the address bar.\n")
        path = _path(request)
        if path in self._handlers:
            return None
        if path == "/drawing":
            undrawn_s = self.undrawn_s()
            if undrawn_s is None or undrawn_s > FROZEN_S:
                return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, "No page is drawing.\n")
            return connection.respond(HTTPStatus.OK, "A page is drawing.\n")
        if path == files.LANGUAGE_SCRIPT:
            return _file_response(files.File(Path(path), files.OWN_POLICY), files.language_script(self._scene.language))
        if (
            path.startswith(files.DATA_PREFIX)
            and (data := self._data(path.removeprefix(files.DATA_PREFIX))) is not None
        ):
            return _file_response(files.File(Path("data.json"), files.OWN_POLICY), msgspec.json.encode(data))
        if file := files.find(path, self._scene.bundle):
            with suppress(OSError):  # an update has just taken it away
                return _file_response(file, await asyncio.to_thread(file.path.read_bytes))
        return connection.respond(HTTPStatus.NOT_FOUND, "There is no such page.\n")

    def _data(self, name: str) -> object:
        """What is too large or too seldom wanted to be part of the scene."""
        match name.split("/"):
            case ["places"]:
                return self._scene.places()
            case ["route-codes"]:
                return self._scene.route_codes()
            case ["days", day]:
                with suppress(ValueError, OverflowError):
                    return self._scene.day(date.fromisoformat(day))
        return None

    async def _attend(self, page: ServerConnection) -> None:
        self._show(self._scene.refresh)
        self._pages.add(page)
        try:
            with suppress(ConnectionClosed):
                await page.send(msgspec.json.encode(self._scene.whole), text=True)
                async for content in page:
                    if answer := self._obey(messages.read_message(content)):
                        await page.send(msgspec.json.encode(answer), text=True)
        finally:
            self._pages.discard(page)

    def _obey(self, message: messages.Message | None) -> Change | None:
        """Returns what only the page that asked should hear."""
        match message:
            case messages.Drawn():
                self._drawn_at = time.monotonic()
            case messages.Talk():
                self._send(events.Pressed())
            case messages.Touch():
                self._send(events.Touched())
            case messages.Finish():
                self._show(self._scene.finish)
                self._send(events.Finished())
            case messages.Call():
                self._send(events.WantsStaff())
            case messages.Ask(text) if offer := self._scene.opened_by(text):
                self._send(events.Tapped(offer))
            case messages.Ask(text):
                self._send(events.Typed(text))
            case messages.Tap(kind, name, answer_id) if offer := self._scene.offer(kind, name, answer_id):
                self._send(events.Tapped(offer))
            case messages.StepFree(wanted):
                self._send(events.Tapped(StepFree(wanted)))
            case messages.Language(tag) if tag in self._scene.settings.languages:
                self._send(events.Tapped(ChooseLanguage(tag)))
            case messages.Choose(choice):
                self._send(events.Chose(choice))
            case messages.Unlock(code):
                return {"unlocked": self._lock.unlock(code, self._scene.settings.staff_code)}
            case messages.Volume(percent) if self._lock.is_open:
                self._send(events.SetVolume(percent))
            case messages.Volume():
                return {"unlocked": False}
        return None


def _path(request: Request | None) -> str:
    return unquote(request.path.partition("?")[0]) if request else ""


def _file_response(file: files.File, content: bytes) -> Response:
    headers = {
        "Content-Type": file.content_type,
        "Content-Length": str(len(content)),
        "Content-Security-Policy": file.policy,
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "max-age=86400" if file.path.suffix == ".woff2" else "no-store",  # the rest can be updated
        "Connection": "close",
    }
    return Response(HTTPStatus.OK, HTTPStatus.OK.phrase, Headers(headers), content)
