"""A card's file, read as the Pi's firmware or a laptop would read it."""

import configparser
import json
import subprocess

PARTITIONS = {"venue": 1, "boot-a": 2, "boot-b": 3, "root-a": 5, "root-b": 6, "data": 7}


def run(*words, **options):
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def extent(card, number):
    """A partition's start and length, in bytes."""
    partition = json.loads(run("/usr/sbin/sfdisk", "--json", card))["partitiontable"]["partitions"][number - 1]
    return partition["start"] * 512, partition["size"] * 512


def fat(card, number=1):
    """As mtools names it."""
    return f"{card}@@{extent(card, number)[0]}"


def read_bytes(path, start, length):
    with path.open("rb") as file:
        file.seek(start)
        return file.read(length)


def boot_partition(card, tryboot):
    selector = configparser.ConfigParser()
    selector.read_string(run("mtype", "-i", fat(card), "::autoboot.txt"))
    assert selector["all"]["tryboot_a_b"] == "1"
    return int(selector["tryboot" if tryboot else "all"]["boot_partition"])


def copy(card, target):
    run("cp", "--sparse=always", card, target)
    return target


def find_on_card(card, content):
    """Where it lies among the first files of `bootfs`."""
    return read_bytes(card, 0, 64 * 2**20).index(content)
