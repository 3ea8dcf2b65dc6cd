"""From text to statements: chains, moods, parts and hypotheses in words."""

import pytest

from proofs.documents.chains import Arrow, Chain, cut
from proofs.documents.narrative import Statement, narrate
from proofs.documents.outline import Boundary, caption
from proofs.documents.sources import load_text
from proofs.documents.sources.places import Source


def shown(piece):
    if isinstance(piece, Chain):
        return [" ".join(side.text.split()) for side in piece.sides]
    return piece.symbol if isinstance(piece, Arrow) else None


def statements(text):
    return [event for event in narrate(load_text(text, "notes.md").blocks) if isinstance(event, Statement)]


@pytest.mark.parametrize(
    ("formula", "pieces"),
    [
        (r"a &= b \\ &\leq c.", [["a", "b", "c"]]),
        (r"a &=& b \\ &&+ c \\ -d &=& e", [["a", "b + c"], ["-d", "e"]]),
        (r"a = \\ b", [["a", "b"]]),
        (r"P(Y = 1 | X = x) = \sum_{i=1}^n a_i", [["P(Y = 1 | X = x)", r"\sum_{i=1}^n a_i"]]),
        (r"a = b, \quad c > 0", [["a", "b"], ["c", "0"]]),
        (r"a, b > 0", [["a, b", "0"]]),
        (r"i = 1, \dots, n", [["i", r"1, \dots, n"]]),
        (r"t \in ]0,1[", [["t", "]0,1["]]),
        (r"a \overset{(c)}{=} b \quad | \cdot 2", [["a", "b"]]),
        (r"a = b \quad \text{by Jensen} \\ = c", [["a", "b", "c"]]),
        (r"a = \text{sign}(b)", [["a", r"\text{sign}(b)"]]),
        (r"\boxed{a = b}", [["a", "b"]]),
        (r"a = 0 \iff b = 1", [["a", "0"], "⇔", ["b", "1"]]),
        (r"f(t) = t \to f'(t) = 1", [["f(t)", "t"], "⇒", ["f'(t)", "1"]]),
        (r"(a + b = c", [["(a + b", "c"]]),
        (
            r"a = \begin{cases} 1 & t = 0 \\ 2 & t > 0 \end{cases}",
            [["a", r"\begin{cases} 1 & t = 0 \\ 2 & t > 0 \end{cases}"]],
        ),
    ],
)
def test_a_formula_is_cut_at_its_outer_relations(formula, pieces):
    assert [each for piece in cut(Source("f", formula).traced()) if (each := shown(piece))] == pieces


@pytest.mark.parametrize(
    ("text", "moods"),
    [
        ("Posons $a = b$ et $c = d$.", ["LET", "LET"]),
        ("Let us expand: $a = b$.", ["PLAIN"]),
        ("Si $a > 0$, alors $b = c$.", ["IF", "THEN"]),
        ("If $a > 0$, $b = c$.", ["IF", "THEN"]),
        ("If $a > 0$, $d > 0$, then $b = c$.", ["IF", "IF", "THEN"]),
        ("We get $b = c$, where $c = 2d$.", ["WHERE", "THEN"]),
        ("On a $b = c$ pour $c > 0$.", ["IF", "THEN"]),
        ("Pour simplifier les calculs qui suivent, écrivons $b = c$.", ["PLAIN"]),
        ("The minimum is reached for\n\n$$t = c.$$", ["PLAIN"]),
        ("Montrer que $b = c$.", ["GOAL"]),
    ],
)
def test_the_words_before_a_formula_give_its_mood(text, moods):
    assert [statement.mood.name for statement in statements(text)] == moods


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("For a symmetric matrix $Q$, all is well.", [r"Q \text{ symmetric}"]),
        ("Si $Q$ est inversible, tout va bien.", [r"Q \text{ invertible}"]),
        ("Here $Q$ is not symmetric.", []),
        ("Let $Q$ be symmetric and $v$ be given.", [r"Q \text{ symmetric}"]),
        ("Let $u$ and $v$ be vectors of length $d$.", [r"u \in \mathbb{R}^{d}", r"v \in \mathbb{R}^{d}"]),
        ("Soit $g$ la fonction qui à $t$ associe $t^2$.", ["g(t) = t^2"]),
    ],
)
def test_hypotheses_in_words(text, formulas):
    assert [statement.chain.text.text for statement in statements(text)] == formulas


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Exercice 2 (Ridge)", ("exercise", "2")),
        ("Problem 3: kernels", ("exercise", "3")),
        ("Q4. Derive it", ("question", "4")),
        ("(b) Then", ("question", "b")),
        ("Proof. Clearly", ("proof", "")),
        ("Theorem 2 shows that", None),
        ("Exercises are good for you", None),
        ("3.14 is close", None),
    ],
)
def test_headings_without_markup(text, expected):
    found = caption(text)
    assert (found and found[:2]) == expected


def test_questions_are_numbered_within_their_exercise():
    events = narrate(load_text("Exercice 1\n\n1. a\n2. b\n\nExercice 2\n\n1. c\n", "notes.md").blocks)
    numbers = dict.fromkeys(str(event.question) for event in events if isinstance(event, Boundary))
    assert list(numbers) == ["1", "1.1", "1.2", "2", "2.1"]


@pytest.mark.parametrize(
    ("text", "mood"),
    [
        (r"If the slope is negative ($\iff a < 0$), we stop.", "IF"),
        (r"Si la pente est négative $\Leftrightarrow a < 0$, on s'arrête.", "IF"),
        (r"Si on divise, la condition devient $\iff a < 0$.", "THEN"),
    ],
)
def test_what_a_condition_in_words_amounts_to_is_a_condition(text, mood):
    [statement] = [each for each in narrate(load_text(text).blocks) if isinstance(each, Statement)]
    assert statement.mood.name == mood
