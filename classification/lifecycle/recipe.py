"""A method with its options: what stays the same from one refit to the next."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from classification.methods.catalog import DEFAULT_METHOD, METHODS, Option, resolve_options
from classification.methods.errors import TrainingError


@dataclass(frozen=True)
class Recipe:
    method: str
    options: dict[str, Any]

    @classmethod
    def of(cls, method: str = DEFAULT_METHOD, given: Mapping[str, Any] | None = None) -> "Recipe":
        """Checks what a user has asked for, and fills in the defaults."""
        options = resolve_options(method, given)
        offered = {option.name for option in offered_options(method)}
        if refused := set(given or ()) - offered:
            raise TrainingError(f"The option {refused.pop()} is set on the server, by FIGTRIAGE_WORD_VECTORS.")
        return cls(method, {name: value for name, value in options.items() if name in offered})

    @property
    def title(self) -> str:
        chosen = [
            option.name.replace("_", " ") if value is True else f"{option.name}: {value}"
            for option in offered_options(self.method)
            if (value := self.options.get(option.name, option.default)) != option.default
        ]
        return METHODS[self.method].title + (f" ({', '.join(chosen)})" if chosen else "")

    @property
    def all_options(self) -> dict[str, Any]:
        files = {option.name: settings.WORD_VECTORS for option in METHODS[self.method].options if option.names_a_file}
        return self.options | files


def offered_options(method: str) -> list[Option]:
    return [option for option in METHODS[method].options if not option.names_a_file]


OFFERED_OPTIONS = list(dict.fromkeys(option for method in METHODS for option in offered_options(method)))
