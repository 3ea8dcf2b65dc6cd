import pytest

from proofs.checking.answers import verify_key
from proofs.grading.draft import draft_key
from proofs.grading.key import parse_key

OPENING = "Exercise 1\n\nLet $x \\in \\mathbb{R}$, $a > 0$ and $f(x) = x^2 - 2ax$.\n\n"


@pytest.fixture
def drafted(tmp_path):
    def draft(text, sheet=None):
        (tmp_path / "correction.md").write_text(text)
        (tmp_path / "sheet.md").write_text(sheet or "")
        toml = draft_key(tmp_path / "correction.md", [tmp_path / "sheet.md"] if sheet else [])
        return parse_key(toml, "key.toml").questions, toml

    return draft


@pytest.fixture
def one(drafted):
    def draft(statement, solution):
        [question], toml = drafted(f"{OPENING}1. {statement}\n\nSolution. {solution}\n")
        return question, toml

    return draft


@pytest.mark.parametrize(
    ("statement", "solution", "of", "key"),
    [
        ("Compute the derivative.", "We get $f'(x) = 2x - 2a$. Then $f(0) = 0$.", "f'(x)", "2x - 2a"),
        ("Que vaut $f(a)$ ?", "On a $f(a) = -a^2$. De plus $f(3a) = 3a^2$.", "f(a)", "-a^2"),
        ("Que vaut $f(3a)$ ?", "On a $f(a) = -a^2$. De plus $f(3a) = 3a^2$.", "f(3a)", "3a^2"),
        ("Give the depth of the well.", "The depth is $D = a^2$. Its width is $W = 2a$.", "D", "a^2"),
        ("Give the width of the well.", "The depth is $D = a^2$. Its width is $W = 2a$.", "W", "2a"),
        ("Give the width of the deep well.", "The width is $W = 2a$. The deep well has $D = a^2$.", "W", "2a"),
        ("Find the minimiser.", "It is $x^* = a$. There $f(a) = -a^2$.", "x^*", "a"),
        ("Simplify.", "So $\\boxed{f(-a) = 3a^2}$. Also $f(a) = -a^2$.", "f(-a)", "3a^2"),
        ("Simplify.", "So $f(-a) = 3a^2$. To check, $f(a) = -a^2$.", "f(-a)", "3a^2"),
        ("Simplify.", "So $f(-a) = 3a^2$. Incidentally $f(a) = -a^2$.", "f(-a)", "3a^2"),
        ("Simplify.", "So $f(-a) = 3a^2$. Finally $f(a) = -a^2$.", "f(a)", "-a^2"),
        ("Express $u$ in terms of $v$.", "We get $u = 2v$. Also $v = a + 1$.", "u", "2v"),
        ("Calculer $c$.", "On trouve $c = \\sqrt{2} \\approx 1.41$.", "c", "\\sqrt{2}"),
        ("Give a recurrence for $u_n$.", "We get $u_{n+1} = a u_n$, so $u_n = a^n u_0$.", "u_{n+1}", "a u_n"),
        ("Give $u_n$.", "We get $u_{n+1} = a u_n$, so $u_n = a^n u_0$.", "u_n", "a^n u_0"),
    ],
)
def test_the_result_is_what_the_statement_asks_for(one, statement, solution, of, key):
    question, _ = one(statement, solution)
    assert (question.kind, question.of, question.key, question.title) == ("answer", of, key, statement)


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("Déterminez $f(a)$.", "answer"),
        ("Prove that $f$ is convex, then evaluate $f(a)$.", "answer"),
        ("En déduire $f(a)$.", "answer"),
        ("En déduire que $f(a) = -a^2$.", "proof"),
        ("Établir que $f(a) = -a^2$.", "proof"),
        ("Show that one can compute $f(a)$ by hand.", "proof"),
    ],
)
def test_only_a_question_that_asks_for_no_result_is_a_proof(one, statement, kind):
    assert one(statement, "Let us show that it is negative. We have $f(a) = a^2 - 2a^2 = -a^2$.")[0].kind == kind


def test_a_condition_is_an_answer_and_is_not_reported_wrong(one):
    question, toml = one("For which $x$ is $f$ negative?", "It is negative if and only if $0 < x < 2a$.")
    assert (question.kind, question.key) == ("answer", "0 < x < 2a")
    assert not verify_key(question.expected).status.flagged
    assert "is a relation" in toml


def test_an_equation_is_kept_whole_where_a_condition_is_asked_for(one):
    assert one("Write the first-order condition.", "It reads $2x - a = a$.")[0].key == "2x - a = a"
    assert one("Simplify.", "It reads $2x - x = x$.")[0].key == "x"


def test_a_value_taken_for_one_case_does_not_replace_a_definition(drafted):
    opening = "Let $a > 0$, $b > 0$, $c = 2b$ and $s = a + c$.\n\n1. Give $r$.\n\nSolution. "
    [question], _ = drafted(opening + "For the flat model take $c = 0$. In all, $\\boxed{r = 2s}$.")
    assert "c = 0" not in question.given


def test_questions_keep_their_order_where_the_solutions_come_apart(drafted):
    statements = "1. Differentiate $f$.\n2. With $b = 2a$, compute $f(b)$.\n\n"
    solutions = "1. We get $f'(x) = 2x - 2a$.\n2. We get $f(b) = 0$.\n"
    for questions, _ in (
        drafted(f"{OPENING}{statements}## Solutions\n\n{solutions}"),
        drafted(f"Exercise 1\n\n{solutions}", OPENING + statements),
    ):
        assert [(each.id, each.title, each.kind, each.of) for each in questions] == [
            ("1.1", "Differentiate $f$.", "answer", "f'(x)"),
            ("1.2", "With $b = 2a$, compute $f(b)$.", "answer", "f(b)"),
        ]


def test_an_order_is_a_statement_and_a_narrative_is_not(drafted):
    text = OPENING + "1. Compute $f(a)$. We get $f(a) = -a^2$.\n\n2. We compute $f(-a) = 3a^2$.\n"
    assert [each.title for each in drafted(text)[0]] == ["Compute $f(a)$.", ""]


def test_what_an_argument_supposes_is_no_given(one):
    question, _ = one("Compute $f(a)$.", "For all $t \\neq a$, $f(t) > f(a)$. We get $f(a) = -a^2$.")
    assert not any("t" in each.split() for each in question.given)
    question, _ = one("Assume $x > 0$. Compute $|x|$.", "We get $|x| = x$.")
    assert "x > 0" in question.given


def test_cases_make_one_key(one):
    question, _ = one("Compute $|x|$.", "If $x \\geq 0$, then $|x| = x$. If $x < 0$, then $|x| = -x$.")
    assert "cases" in question.key and "x < 0" not in question.given
    assert verify_key(question.expected).status.passed


def test_a_lone_case_is_named(one):
    question, toml = one("Compute $|x|$.", "If $x < 0$, then $|x| = -x$.")
    assert "x < 0" in question.given and "one case only" in toml


def test_a_guess_and_the_other_results_are_in_comments(one):
    solution = "We get $f(a) = -a^2$ and $f(-a) = 3a^2$."
    assert "is a guess" in one("Simplify.", solution)[1]
    _, toml = one("Compute $f(a)$ and $f(-a)$.", solution)
    assert "asked for too: f(-a) = 3a^2" in toml and "is a guess" not in toml


def test_a_question_with_no_result_is_kept_and_marked_by_hand(drafted):
    questions, toml = drafted(
        OPENING + "1. Compute $f(a)$. We get $f(a) = -a^2$.\n\n2. Give an example. Any will do.\n"
    )
    assert [each.kind for each in questions] == ["answer", "proof"]
    assert "no result was found" in toml


def test_a_result_that_a_slip_leads_to_marks_nobody(one):
    question, toml = one("Compute $\\hat s$.", "We get $\\hat s = u + 2 \\times 3 = u + 5 = 5 + u$.")
    assert question.kind == "proof" or verify_key(question.expected).status.flagged
    assert "is wrong" in toml
