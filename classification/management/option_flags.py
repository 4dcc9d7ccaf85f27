"""The methods' options on the command line."""

from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from classification.methods.catalog import Option


def add_option_flags(parser: ArgumentParser, options: Iterable[Option]) -> None:
    for option in options:
        is_switch = isinstance(option.default, bool)
        kind: dict[str, Any] = {"action": "store_true"} if is_switch else {"choices": option.choices or None}
        parser.add_argument(f"--{option.name.replace('_', '-')}", default=None, help=option.title, **kind)


def given_options(arguments: dict[str, Any], options: Iterable[Option]) -> dict[str, Any]:
    return {option.name: arguments[option.name] for option in options if arguments[option.name] is not None}
