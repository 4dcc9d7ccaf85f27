"""A trained model as bytes. Loading builds only the types named here, so a stored file cannot run code."""

import sys
from zipfile import ZIP_DEFLATED

from classification.methods.training import Trained

# Importing skops walks every module of scikit-learn, one of which would bring torch into the web processes.
sys.modules.setdefault("sklearn.externals.array_api_compat.torch", None)  # type: ignore[arg-type]
import skops.io  # noqa: E402

FORMAT = 1  # raise it when papers are read differently: an old model would load, and then score them wrongly
OUR_TYPES = (
    "training.Trained",
    "blend.Blend",
    "expert.Expert",
    "default.figures.FigureClassifier",
    "default.figures.FigureReader",
    "default.nearby.NearbyReader",
    "default.svm.BayesWeightedSVM",
    "default.text.BareTitleReader",
    "default.text.FullAbstractReader",
    "default.text.TextReader",
    "published.forest.Forest",
    "published.jiang.JiangExpert",
    "published.jiang.NaiveBayes",
    "published.jiang.TermReader",
    "published.li.ConcatenatedReader",
    "published.li.FigureWordReader",
    "published.li.MeanVectorReader",
    "published.li.SVM",
    "published.li.VerdictReader",
    "published.masking.Tagger",
    "published.neural.GridReader",
    "published.neural.NeuralClassifier",
    "published.word_vectors.WordVectors",
)
TRUSTED = [f"classification.methods.{name}" for name in OUR_TYPES]


class UnreadableModel(ValueError):
    """The bytes are damaged, or were written by a version whose models differ. Training again mends it."""


def dumps(trained: Trained) -> bytes:
    return skops.io.dumps([FORMAT, trained], compression=ZIP_DEFLATED, compresslevel=1)


def loads(data: bytes) -> Trained:
    try:
        written_as, trained = skops.io.loads(data, trusted=TRUSTED)
    except Exception as error:  # skops passes on whatever zipfile, json, numpy or an import raises
        raise UnreadableModel(f"The stored model cannot be read: {error}") from error
    if written_as != FORMAT or not isinstance(trained, Trained):
        raise UnreadableModel("The stored file is not a model of this version.")
    return trained
