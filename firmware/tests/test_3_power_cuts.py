"""Twenty power cuts on one card. A cut kills the emulator, so whatever the guest had not yet written is lost."""

from emulator import wait_for

from kiosk import holds

# Boots that are cut once the card has taken this many writes: in growing, formatting, repairing and making an identity.
FIRST_BOOT_WRITES = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 26, 2, 5, 9)
# Updates that are cut when the screen says this.
UPDATE_MOMENTS = ("Copying the update: ", "Copying the update: 9", "Testing the update", "The update is installed")


def cut_after_writes(kiosk, writes):
    wait_for(lambda: kiosk.control("query-blockstats")[0]["stats"]["wr_operations"] >= writes, 0.05)


def test_it_answers_after_every_cut(installer):
    assert len(FIRST_BOOT_WRITES) + len(UPDATE_MOMENTS) == 20
    card, stick = installer.flash(installer.old), installer.prepare_stick("update", "--bundle", installer.new)
    for writes in FIRST_BOOT_WRITES:
        with installer.switch_on(card) as kiosk:
            cut_after_writes(kiosk, writes)
        print("cut after write", writes)

    identities, expected = set(), installer.old_answer
    for moment in [*UPDATE_MOMENTS, None]:
        with installer.switch_on(card) as kiosk:
            assert holds(kiosk.ask(), expected), kiosk.journal()
            assert not {"bundle", "content", "data", "key", "log"} & set(kiosk.faults())
            identities.add(kiosk.shell('grep -o \'"kiosk_id":"[^"]*\' /boot/firmware/foyer/venue.pub.kept'))
            print("answered; next cut at:", moment)
            if moment:
                kiosk.plug_in(stick)
                kiosk.wait_for_notice(moment)
        if moment == "The update is installed":
            expected = installer.new_answer
    assert len(identities) == 1
