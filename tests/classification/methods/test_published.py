from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import chi2_contingency
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import BernoulliNB

from classification.methods.errors import TrainingError
from classification.methods.evidence import ABSTRACT, CAPTIONS, Evidence
from classification.methods.published.forest import Forest
from classification.methods.published.jiang import NaiveBayes, TermReader, matched
from classification.methods.published.li import MeanVectorReader
from classification.methods.published.masking import Tagger
from classification.methods.published.z_score import z_scores
from classification.methods.training import train
from classification.methods.words import term_id
from tests.classification.methods.generated import TELLING_WORDS, generate, needs_gensim, runnable, without_pdf

PAPERS, LABELS = generate(clarity=0.8)


def test_mentions_and_patterns_are_masked_and_the_rest_is_stemmed():
    seen = Evidence(entities=[("sonic hedgehog", "Gene"), ("mice", "Species"), ("HeLa", "CellLine"), ("was", "Gene")])
    prepared = Tagger([seen]).prepare("In mice, sonic hedgehog was binding Hoxa13 V600E in HeLa; sonic waves")
    assert prepared == ["speci", "gene", "bind", "gene", "mutat", "celllin", "sonic", "wave"]


def test_one_slip_of_pubtator_does_not_mask_a_common_word():
    papers = [Evidence(title="molecular", entities=[("mice", "Species")]) for _ in range(9)]
    papers.append(Evidence(title="molecular", entities=[("molecular", "Disease")]))
    assert Tagger(papers).prepare("molecular") == ["molecular"]


@needs_gensim
def test_a_paper_scores_the_same_with_and_without_its_own_entities():
    tagged = [replace(paper, entities=[(paper.title.split()[0], "Gene")]) for paper in PAPERS]
    model = train("c_ta", tagged, LABELS)
    assert model.score(tagged) == pytest.approx(model.score(PAPERS))


@pytest.fixture
def vectors():
    keyed = pytest.importorskip("gensim.models").KeyedVectors(2)
    keyed.add_vectors(["embryos", "Limbs", "embryo", "unused"], np.array([[1, 0], [0, 4], [9, 9], [7, 7]]))
    return keyed


def test_a_text_is_the_mean_of_its_distinct_words_vectors_from_the_file(vectors, tmp_path):
    vectors.save_word2vec_format(tmp_path / "vectors.bin", binary=True)
    paper = Evidence(title="The embryo", abstract="Embryo limb, embryo limb and embryo unknownword")
    reader = MeanVectorReader(ABSTRACT, str(tmp_path / "vectors.bin")).fit([paper])
    assert reader.transform([paper]).tolist() == [[0.5, 2]]


@pytest.mark.parametrize(
    "content", [None, b"", b"not vectors\n", b"9 200\nword \0\0", b"1 2\nlimb 0.123456 0.654321\n"]
)
def test_a_file_that_is_not_binary_word2vec_is_named(content, tmp_path):
    if content is not None:
        (tmp_path / "vectors.bin").write_bytes(content)
    with pytest.raises(TrainingError, match=r"vectors\.bin cannot be read"):
        train("c_ta", PAPERS, LABELS, options={"word_vectors": str(tmp_path / "vectors.bin")})


def test_the_z_score_is_the_root_of_chi_squared():
    (z,) = z_scores(np.array([5]), np.array([30]), 40, 70)
    assert -z == pytest.approx(np.sqrt(chi2_contingency([[5, 35], [30, 40]], correction=False).statistic))


def test_rare_common_and_even_terms_are_dropped_and_captions_have_a_lower_bar():
    def text(i):  # the first 20 of 40 papers are relevant; "borderline" has a Z-score of 1.8
        holders = {
            "telling": range(10),
            "borderline": range(3),
            "once": [0],
            "common": range(28),
            "even": range(15, 25),
        }
        return " ".join(word for word, papers in holders.items() if i in papers)

    papers, labels = [Evidence(abstract=text(i), captions=[text(i)]) for i in range(40)], np.repeat([1, 0], 20)
    for source, expected in ((ABSTRACT, {"telling"}), (CAPTIONS, {"telling", "borderline"})):
        selected = NaiveBayes().fit(TermReader((source,)).transform(papers), labels).terms_
        assert {
            word for word in ("telling", "borderline", "once", "common", "even") if term_id(word) in selected
        } == expected
        assert term_id("telling common") in selected


def test_naive_bayes_and_the_forest_agree_with_scikit_learn():
    rows = TermReader((ABSTRACT,)).transform(PAPERS)
    bayes, forest = NaiveBayes().fit(rows[::2], LABELS[::2]), Forest(trees=30).fit(rows[::2], LABELS[::2])
    vectors = bayes.vectors(rows)
    their_bayes = BernoulliNB().fit(vectors[::2], LABELS[::2])
    their_forest = RandomForestClassifier(30, max_features=min(90, vectors.shape[1]), random_state=0)
    their_forest.fit(vectors[::2], LABELS[::2])
    assert expit(bayes.decision_function(rows)) == pytest.approx(their_bayes.predict_proba(vectors)[:, 1])
    assert expit(forest.decision_function(rows)) == pytest.approx(their_forest.predict_proba(vectors)[:, 1], abs=0.006)


@pytest.mark.parametrize("method", runnable(["nb", "c_ta"]))
def test_the_strongest_term_of_an_explanation_is_a_telling_one(method):
    strongest = train(method, PAPERS, LABELS).explain(generate(2, clarity=1)[0][0]).contributions[0]
    assert any(word.startswith(strongest.name) for word in TELLING_WORDS[1])
    assert strongest.weight > 0


def test_jiang_reads_captions_only_where_nearly_all_papers_have_them():
    both = train("nb", PAPERS, LABELS)
    assert both.sources == [ABSTRACT, CAPTIONS]
    assert np.isnan(both.score([without_pdf(PAPERS[0])])).all()  # absent terms would count against it
    some = [without_pdf(paper) if i % 2 else paper for i, paper in enumerate(PAPERS)]
    assert train("nb", some, LABELS).sources == [ABSTRACT]


def test_matched_negatives_have_the_journals_and_years_of_the_relevant_papers():
    papers, labels = generate(400, prevalence=0.1)
    kept = matched(papers, labels)
    relevant, irrelevant = (
        Counter((papers[i].journal, papers[i].year) for i in kept if labels[i] == label) for label in (1, 0)
    )
    assert relevant == irrelevant
    assert relevant.total() == 40
    scores = train("nb", papers, labels, options={"match_negatives": True}).score(papers)
    assert scores.mean() == pytest.approx(0.1, abs=0.03)  # calibrated to the real prevalence, not the matched one
