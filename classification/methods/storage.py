"""A trained model as bytes. Loading builds only the types named here, so a stored file cannot run code."""

import io
import json
import sys
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from classification.methods.catalog import DEFAULT_METHOD
from classification.methods.libraries import changed_libraries
from classification.methods.training import Trained

# Importing skops walks every module of scikit-learn, one of which would bring torch into the web processes.
sys.modules.setdefault("sklearn.externals.array_api_compat.torch", None)  # type: ignore[arg-type]
import skops.io  # noqa: E402

FORMAT = 1  # raise it when papers are read differently: an old model would load, and then score them wrongly
PACKAGE, SCHEMA = "classification.methods", "schema.json"
# A stored class is known by its name alone. It may move to another module, but keeps its name.
CLASSES = {
    "training": "Trained",
    "blend": "Weighing",
    "expert": "Expert",
    "default.experts": "LikenessExpert LinearExpert",
    "default.figures": "FigureRows",
    "default.likeness": "LikenessRows",
    "default.model": "DefaultModel",
    "default.nearby": "NearbyRows",
    "default.text": "TermRows",
    "published.calibrated": "Blend Calibrated",
    "published.forest": "Forest",
    "published.jiang": "JiangExpert NaiveBayes TermReader",
    "published.li": "ConcatenatedReader FigureWordReader MeanVectorReader SVM VerdictReader",
    "published.masking": "Tagger",
    "published.neural": "GridReader NeuralClassifier",
    "published.word_vectors": "WordVectors",
}
MODULE_OF = {name: f"{PACKAGE}.{module}" for module, names in CLASSES.items() for name in names.split()}
TRUSTED = [f"{module}.{name}" for name, module in MODULE_OF.items()]
ANOTHER_VERSION = "It was stored by a version of Figtriage whose models differ."


class UnreadableModel(ValueError):
    """The bytes are damaged, or were written by a version whose models differ. Training again mends it."""


def dumps(trained: Trained) -> bytes:
    # The default method's file is a few megabytes of weights, which barely shrink, and a curator is waiting.
    compression = ZIP_STORED if trained.method == DEFAULT_METHOD else ZIP_DEFLATED
    return skops.io.dumps([FORMAT, trained], compression=compression, compresslevel=1)


def loads(data: bytes) -> Trained:
    try:
        written_as, trained = skops.io.loads(_with_todays_modules(data), trusted=TRUSTED)
    except UnreadableModel:
        raise
    except Exception as error:  # skops passes on whatever zipfile, json, numpy or an import raises
        raise UnreadableModel(f"The stored model cannot be read: {error}") from error
    if written_as != FORMAT or not isinstance(trained, Trained):
        raise UnreadableModel(ANOTHER_VERSION)
    if changed := changed_libraries(trained.method, trained.versions):
        raise UnreadableModel(f"It was trained with {' and '.join(changed)}.")
    return trained


def _with_todays_modules(data: bytes) -> bytes:
    copy = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as stored, ZipFile(copy, "w") as renamed:
        renamed.writestr(SCHEMA, json.dumps(json.loads(stored.read(SCHEMA), object_hook=_in_todays_module)))
        for name in set(stored.namelist()) - {SCHEMA}:
            renamed.writestr(name, stored.read(name))
    return copy.getvalue()


def _in_todays_module(node: dict[str, Any]) -> dict[str, Any]:
    if not str(node.get("__module__")).startswith(PACKAGE):
        return node
    if node["__class__"] not in MODULE_OF:
        raise UnreadableModel(ANOTHER_VERSION)
    return node | {"__module__": MODULE_OF[node["__class__"]]}
