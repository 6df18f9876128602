"""Twenty power cuts, after each of which the card is switched on and asked a question.

A cut kills the emulator, so whatever the guest had not yet written is lost.
"""

import json
import re

import pytest
from emulator import wait_for
from kiosk import holds

LIGHT = True
# A new card is cut once it has taken this many writes: in growing, formatting and making its identity.
FIRST_BOOT_WRITES = (1, 2, 4, 7, 11, 16, 24)
# The rest are on one card. A number is the writes of a boot that follows another cut, and so is repairing it.
CUTS_IN_SERVICE = (
    ("visit", '"state":"listening"'),
    ("boot", 2),
    ("visit", '"state":"thinking"'),
    ("visit", '"state":"speaking"'),
    ("boot", 6),
    ("idle", None),
    ("stick", "Copying the update: "),
    ("stick", "Copying the update: 40%"),
    ("stick", "Copying the update: 90%"),
    ("stick", "Testing the update"),
    ("stick", "The update is installed"),
    ("stick", "Copying the log"),
    ("stick", "You can pull"),
)
assert len(FIRST_BOOT_WRITES) + len(CUTS_IN_SERVICE) == 20


def cut_after_writes(kiosk, writes):
    wait_for(lambda: kiosk.control("query-blockstats")[0]["stats"]["wr_operations"] >= writes, 0.05)


def check_answer(kiosk, expected):
    """Returns the kiosk's id."""
    assert holds(kiosk.ask(), expected), kiosk.journal()
    assert not {"bundle", "content", "data", "key", "log"} & set(kiosk.faults())
    return json.loads(kiosk.shell("cat /var/lib/foyer/ledger.json"))["kiosk_id"]


@pytest.fixture(scope="module")
def other_cards_ids():
    return set()


@pytest.mark.parametrize("writes", FIRST_BOOT_WRITES)
def test_it_answers_after_a_cut_in_the_first_boot_and_has_its_own_id(installer, other_cards_ids, writes):
    card = installer.flash(installer.old)
    with installer.switch_on(card) as kiosk:
        cut_after_writes(kiosk, writes)
    with installer.switch_on(card) as kiosk:
        kiosk_id = check_answer(kiosk, installer.old_answer)
    assert kiosk_id not in other_cards_ids
    other_cards_ids.add(kiosk_id)


def test_it_answers_after_every_cut_in_service_and_loses_no_finished_turn(installer, capsys):
    card, stick = installer.flash(installer.old), installer.prepare_stick("update", "--bundle", installer.new)
    expected, ids = installer.old_answer, set()
    for doing, moment in CUTS_IN_SERVICE:
        with installer.switch_on(card) as kiosk:
            ids.add(check_answer(kiosk, expected))
            if doing == "visit":
                kiosk.ask_until(moment)
            elif doing == "stick":
                kiosk.plug_in(stick)
                kiosk.wait_for_notice(moment)
        if doing == "boot":
            with installer.switch_on(card) as kiosk:
                cut_after_writes(kiosk, moment)
        if moment == "The update is installed":
            expected = installer.new_answer
        with capsys.disabled():
            print("cut:", doing, moment, flush=True)

    with installer.switch_on(card) as kiosk:
        ids.add(check_answer(kiosk, expected))
        kiosk.serve(stick := installer.prepare_stick("collecting"))
    capsys.readouterr()
    installer.read_stick(stick)
    (turns,) = re.findall(r"(\d+) new turns", capsys.readouterr().out)
    assert int(turns) > len(CUTS_IN_SERVICE)
    assert len(ids) == 1
