import gc
import json
import socket
import weakref
from contextlib import closing
from datetime import date
from http.client import HTTPConnection

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from foyer.core import events
from foyer.core.errors import FoyerError
from foyer.core.venue import Settings
from foyer.language.loading import language_of
from foyer.screen import server
from foyer.screen.messages import read_message
from foyer.screen.server import Screen
from support.screen_rig import Rig, write_silent_bundle


def get(screen, path, **headers):
    with closing(HTTPConnection("127.0.0.1", screen.port, timeout=60)) as connection:
        connection.request("GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        response.read()
        return response


def attach(screen, **options):
    return connect(f"ws://127.0.0.1:{screen.port}/scene", proxy=None, **options)


def receive(socket, name):
    while name not in (change := json.loads(socket.recv(timeout=60))):
        pass
    return change[name]


def send(socket, type, **fields):
    socket.send(json.dumps({"type": type, **fields}))


@pytest.mark.parametrize("path", ["/", "/agent", "/information?touch=no", "/both", "/main.js"])
def test_serves_its_pages_under_a_strict_policy(rig, path):
    response = get(rig.screen, path)
    assert response.status == 200
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_a_venues_files_run_no_script_even_when_opened_alone(rig):
    for path in ["/bundle/media/logo.svg", "/bundle/pages/documents/access.html.html"]:
        policy = get(rig.screen, path).headers["Content-Security-Policy"]
        assert policy.startswith("sandbox allow-same-origin; default-src 'none'")
        assert "script" not in policy


@pytest.mark.parametrize(
    "path",
    [
        "/bundle/venue.json",
        "/bundle/documents/access.html",
        "/bundle/../outside.png",
        "/bundle/%2e%2e/outside.png",
        "/bundle/media/..%5C..%5Coutside.png",
        "/bundle/media/logo.svg%00",
        "/../server.py",
        "/sound",
        "/data/days/never",
        "/data/days/9999-12-31",
    ],
)
def test_serves_nothing_else(rig, path):
    (rig.pipeline.bundle.folder.parent / "outside.png").write_bytes(b"private")
    assert get(rig.screen, path).status == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "kiosk.example"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://kiosk.example"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ],
)
def test_refuses_other_hosts_and_origins(rig, headers):
    assert get(rig.screen, "/", **headers).status == 403


def test_refuses_a_websocket_from_another_origin(rig):
    with pytest.raises(InvalidStatus, match="403"):
        attach(rig.screen, origin="http://kiosk.example").close()
    with attach(rig.screen, origin=rig.url.rstrip("/")) as own:
        assert receive(own, "venue")["agentName"] == "Pip"


def test_a_taken_or_impossible_port_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port in (taken.getsockname()[1], 70_000):
            with pytest.raises(FoyerError, match=f"port {port}.*choose"):
                Screen(None, language_of(Settings()), print, port=port)


def test_a_late_page_gets_the_answer_only_while_the_visitor_is_there(rig):
    rig.show(rig.reply("my secret question", "wifi"))
    with attach(rig.screen) as late:
        assert receive(late, "reply")["heard"] == "my secret question"
    rig.publish(events.HeardSoFar("another secret"), events.VisitorLeft())
    with attach(rig.screen) as later:
        assert "secret" not in later.recv(timeout=60)


def test_messages_become_inputs_and_nonsense_is_ignored(rig):
    with attach(rig.screen) as page:
        for nonsense in ["", "[]", b"\xff", '{"type": "ask", "text": " "}', '{"type": "reboot"}', "[" * 60_000]:
            page.send(nonsense)
        send(page, "talk")
        send(page, "ask", text="hello")
        send(page, "finish")
        assert [rig.next_input() for _ in range(3)] == [events.Pressed(), events.Typed("hello"), events.Finished()]


@given(st.text() | st.binary())
def test_reading_a_message_never_raises(content):
    assert read_message(content) is None


def test_the_volume_needs_the_staff_code(tmp_path):
    with Rig(write_silent_bundle(tmp_path / "bundle", staff_code="2468")) as rig, attach(rig.screen) as page:
        assert "2468" not in page.recv(timeout=60)
        send(page, "volume", percent=100)
        assert receive(page, "unlocked") is False
        send(page, "unlock", code="2468")
        assert receive(page, "unlocked") is True
        send(page, "volume", percent=0)
        send(page, "volume", percent=30)
        assert rig.next_input() == events.SetVolume(30)


def test_health_learns_whether_a_page_is_drawing(rig, monkeypatch):
    assert (rig.screen.undrawn_s(), get(rig.screen, "/drawing").status) == (None, 503)
    with attach(rig.screen) as page:
        send(page, "drawn")
        send(page, "talk")
        rig.next_input()
    assert get(rig.screen, "/drawing").status == 200
    monkeypatch.setattr(server, "FROZEN_S", -1)
    assert get(rig.screen, "/drawing").status == 503


def test_a_frozen_page_is_dropped_and_holds_up_nobody(rig):
    with attach(rig.screen, max_queue=1, close_timeout=0) as frozen, attach(rig.screen, max_size=None) as live:
        for number in range(60):
            rig.publish(events.Notice(f"{number} " + "x" * 500_000))
            while not (receive(live, "notice") or {}).get("text", "").startswith(f"{number} "):
                pass
        with pytest.raises(server.ConnectionClosed):
            receive(frozen, "something that is never sent")


def test_changes_bundle_and_lets_go_of_the_old_one(rig, tmp_path):
    with attach(rig.screen) as page, Rig(write_silent_bundle(tmp_path / "new", agent_name="Wren")) as other:
        assert receive(page, "ready") is True
        old = weakref.ref(rig.pipeline.answerer)
        rig.pipeline = None
        rig.screen.use(None)
        assert receive(page, "ready") is False
        gc.collect()  # as the kiosk does
        assert old() is None
        rig.screen.use(other.pipeline)
        assert receive(page, "venue")["agentName"] == "Wren"
        rig.screen.tell(keeps_words=False, knows_as_of=date(2027, 1, 2))
        assert receive(page, "knowsAsOf") == "2027-01-02"


def test_shows_a_fault_with_no_bundle_at_all():
    with Screen(None, language_of(Settings()), print, port=0) as screen:
        screen.on_event(events.FaultsChanged((events.Fault("content", "there is none", "Install some"),)))
        with attach(screen) as page:
            assert receive(page, "faults")[0]["part"] == "content"
        assert get(screen, "/bundle/media/logo.svg").status == 404
