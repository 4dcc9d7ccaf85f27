"""The versions of the libraries that a model was trained with, and which of them it cannot outlast."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import version

from classification.methods.catalog import DEFAULT_METHOD, METHODS

STEMMER, SCIKIT_LEARN = "PyStemmer", "scikit-learn"
TERMS_VERSION = 1  # of what `default.terms` makes of a paper; stored terms of another are worked out again

installed = cache(version)


def terms_version() -> str:
    return f"{TERMS_VERSION} {installed(STEMMER)}"


def versions_for(method: str) -> dict[str, str]:
    names = ["numpy", "scipy", SCIKIT_LEARN, "skops", STEMMER, *["torch"] * METHODS[method].uses_torch]
    return {name: installed(name) for name in names}


def changed_libraries(method: str, trained_with: Mapping[str, str]) -> list[str]:
    """Another stemmer may give other stems, and only the default method holds none of scikit-learn's own objects."""
    return [
        f"{name} {trained_with[name]}, not {installed(name)}"
        for name in ([STEMMER] if method == DEFAULT_METHOD else [STEMMER, SCIKIT_LEARN])
        if trained_with[name].split(".")[:2] != installed(name).split(".")[:2]
    ]
