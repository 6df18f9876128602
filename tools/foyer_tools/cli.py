"""The `foyer` command. Only the chosen subcommand is imported, so that help is instant."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from foyer.core.errors import FoyerError

# Each module has `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "new": ("foyer_tools.commands.new", "make a venue from your own questions and answers, or a starter to edit"),
    "check": ("foyer_tools.commands.check", "list a venue's problems, in seconds"),
    "build": ("foyer_tools.commands.build", "train and render a venue into a bundle"),
    "ask": ("foyer.app.commands.ask", "answer typed questions or sound files"),
    "eval": ("foyer_tools.commands.eval", "score a bundle on test questions"),
    "demo": ("foyer_tools.commands.demo", "try the kiosk on this laptop"),
    "run": ("foyer.app.commands.run", "be the kiosk"),
    "doctor": ("foyer.app.commands.doctor", "test a kiosk's microphone, speaker, button and health"),
    "bench": ("foyer_tools.commands.bench", "measure the wait, beside a conventional pipeline"),
    "key": ("foyer_tools.commands.key", "make, back up or replace a venue's key"),
    "stick": ("foyer_tools.commands.stick", "prepare a service stick, or read one that has come back"),
    "image": ("foyer_tools.commands.image", "put a venue into a copy of the SD card image"),
    "studio": ("foyer_tools.commands.studio", "try questions, review visitors' and publish, in the browser"),
    "report": ("foyer_tools.commands.report", "save a report of visits as one HTML file"),
    "models": ("foyer_tools.commands.models", "list the pretrained models, or save them to a folder"),
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    _print_any_letter()
    try:
        if not words or words[0] not in COMMANDS:
            return _overview(words)
        module_name, summary = COMMANDS[words[0]]
        command = importlib.import_module(module_name)
        parser = argparse.ArgumentParser(f"foyer {words[0]}", description=summary.capitalize() + ".")
        command.add_arguments(parser)
        has_subcommands = any(action.nargs == argparse.PARSER for action in parser._actions)
        parse = parser.parse_args if has_subcommands else parser.parse_intermixed_args
        return int(command.run(parse(words[1:])))
    except FoyerError as error:
        return _fail(str(error))
    except ModuleNotFoundError as error:
        return _fail(
            f'this needs {error.name}; add [train] to the name that you gave pip, as in pip install ".[train]"'
        )
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return 1
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130


def _print_any_letter() -> None:
    """A file or pipe gets UTF-8, where Windows would use a code page that lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def _overview(words: list[str]) -> int:
    parser = argparse.ArgumentParser("foyer", description="A talking information kiosk for venues with no network.")
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if parser.parse_args(words).version:
        from importlib.metadata import version

        print("foyer", version("foyer-kiosk"))
    else:
        parser.print_help()
    return 0


def _fail(message: str) -> int:
    print(f"foyer: {message}", file=sys.stderr)
    return 1
