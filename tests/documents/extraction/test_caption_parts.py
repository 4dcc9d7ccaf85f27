import random

import pytest

from documents.extraction.caption_parts import split_caption


def parts_of(caption):
    parts = split_caption(caption)
    return {letter: parts.of(letter) for letter in parts.letters}


@pytest.mark.parametrize(
    "mark", ["({})", "( {} )", "{})", "{}.", "{},", "{}:", "{}", "[{}]", "({}.)", "{}.)", "（{}）"]
)
@pytest.mark.parametrize("letters", ["ABC", "abc"])
def test_marks_before_their_text(mark, letters):
    texts = ["Embryos of C. elegans at 2 h. A total of six.", "Blots, as in (A).", "Levels of poly(A) RNA (n = 3)."]
    written = [f"{mark.format(letter)} {text}" for letter, text in zip(letters, texts, strict=True)]
    assert parts_of("Shh in a limb. " + " ".join(written)) == dict(zip("ABC", written, strict=True))


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        (
            "Limbs. (A, C) Wild type. (B-D) Stains.",
            {
                "A": "(A, C) Wild type.",
                "B": "(B-D) Stains.",
                "C": "(A, C) Wild type. (B-D) Stains.",
                "D": "(B-D) Stains.",
            },
        ),
        (
            "Limbs. Expression of Shh (A) and Gli1 (B) in buds.",
            {"A": "Expression of Shh (A) in buds.", "B": "Expression of and Gli1 (B) in buds."},
        ),
        ("Sections of (a) liver; (b) lung.", {"A": "Sections of (a) liver", "B": "Sections of (b) lung."}),
        (
            "Limbs (A) and (B) Whole mounts. (A) Control. (B) Mutant.",
            {"A": "(A) and (B) Whole mounts. (A) Control.", "B": "(A) and (B) Whole mounts. (B) Mutant."},
        ),
        ("(A) Bud. (A′) Its tip. (B) Tail.", {"A": "(A) Bud.", "A'": "(A′) Its tip.", "B": "(B) Tail."}),
        ("Tumour (T) and normal (N) tissue of B. subtilis hosts, given vitamin A. T cells are red.", {}),
        ("Each adenine (A) is red, as in Fig. 2 (B).", {}),
    ],
)
def test_groups_lists_and_false_marks(caption, expected):
    assert parts_of(caption) == expected


@pytest.mark.parametrize(
    "written",
    [
        ["Section of a limb (A).", "Blot of a tail (B)."],
        ["(A) Yield.", "(B) Weight. Different letters (a–f) mark differences."],
        ["(A) Cells with (a) one, (b) two, (c) three, (d) four or (e) five tails.", "(B) Mice."],
        ["(a) Retina. A: disc. B: nerve. C: vessel.", "(b) Layers. A: inner. B: outer."],
        ["(A) Buds at embryonic day (E) 10.5.", "(B) Blot.", "(C) Gel.", "(D) Counts."],
        ["(a) Size over time (d) in buds.", "(b) Mass.", "(c) Length."],
        ["(A) Buds. Dorsal (D) is up.", "(B) Blot.", "(C) Gel."],
        ["(A) Bud.", "(B) Blot of DAF-16 (N-C) fragments."],
        ["A Gating.", "B Counts.", "C Spleens. B cells are red."],
        ["a Counts or", "b sizes of buds.", "c Blots."],
        ["a—wild type.", "b—mutant."],
        ["(\u0410) Cyrillic.", "(\u0412) Twins."],
        [*(f"({letter}) Buds." for letter in "abcdefg"), "(h) Mice at (i) dawn and (ii) dusk."],
        [*(f"({letter}) Buds." for letter in "abcdefgh"), "(i) Mice at (i) dawn and (ii) dusk."],
    ],
)
def test_each_panel_gets_exactly_its_own_words(written):
    assert parts_of("Limbs. " + " ".join(written)) == dict(zip("ABCDEFGHI", written, strict=False))


@pytest.mark.parametrize(
    ("caption", "letters"),
    [
        ("Yield. Bars with different letters (a, b, c) differ.", ""),
        ("B cells in the spleen. B cells are red.", ""),
        ("C shapes. C shapes are red.", ""),
        ("Synthesis. Reagents and conditions: (a) NaH; (b) HCl.", ""),
        ("Limbs. (A–C) Buds. (D′–F) Tips.", "ABCDEF"),
        ("Limbs. Wild type (A) and mutant (C). (B, D) Their tips.", "ABCD"),
        ("Limbs. (A) Wild type and (C) mutant. (B, D) Their tips.", "ABCD"),
        ("Levels of actin (A), Bmp4 (B) and collagen (C).", "ABC"),
    ],
)
def test_which_letters_a_caption_names(caption, letters):
    assert {letter[0] for letter in split_caption(caption).letters} == set(letters)


def test_a_panel_without_its_own_mark():
    parts = split_caption("Limbs. (A) Bud. (B) Tail.")
    assert [parts.of(letter) for letter in ("a'", "C", None)] == ["(A) Bud.", "", ""]
    assert split_caption("Limbs, all stained.").of(None) == "Limbs, all stained."


def test_the_pieces_are_always_the_whole_caption():
    scraps = [*"()[],.;-–'′\n", "(A)", "(B-D)", "a,", "b", "C.", "and", "in", "Shh", "(Z-A)", "Fig. 2", "İ", "\u200b"]
    for seed in range(1000):
        chosen = random.Random(seed)
        caption = "".join(chosen.choice(scraps) + chosen.choice(["", " ", " "]) for _ in range(seed % 30))
        assert "".join(caption[start:end] for start, end, _ in split_caption(caption).pieces) == caption
