"""Finds the GPIO chip behind the header by what it is. gpiozero would guess 0 or 4, and drive the wrong pins."""

from pathlib import Path

from foyer.core.sysfs import read_or_nothing

GPIO_CHIPS = Path("/sys/bus/gpio/devices")
HEADER_CHIPS = {"raspberrypi,rp1-gpio", "brcm,bcm2711-gpio", "brcm,bcm2835-gpio"}  # Pi 5, Pi 4, and all before


def gpio_chips() -> dict[int, list[str]]:
    """Each chip's compatible strings, by its number."""
    return {
        int(chip.name.removeprefix("gpiochip")): read_or_nothing(chip / "of_node/compatible").strip("\0").split("\0")
        for chip in sorted(GPIO_CHIPS.glob("gpiochip*"))
    }


def header_chip() -> int | None:
    """None may mean not yet: a Pi 5's hangs from PCIe, and comes after the processor's own."""
    return next((number for number, names in gpio_chips().items() if HEADER_CHIPS.intersection(names)), None)
