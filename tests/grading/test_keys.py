import json

import pytest

import proofs
from proofs.checking.answers import verify_key
from proofs.cli import main
from proofs.grading.key import parse_key
from proofs.grading.marking import load_key
from proofs.language import InputError

CORRECTION = r"""Exercise 1

Let $x \in \mathbb{R}$ and $f(x) = (x - 1)^3$.

1. We have $f'(x) = 3(x - 1)^2 = 3x^2 - 6x + 3$.

2. We have $f''(x) = 6x + 6$.

3. Show that $f(2) = 1$.
"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no \\[\\[question"),
        ("[[question]]\nid = 'a'", "key is missing"),
        ("[[question]]\nid = 'a'\nkey = 'x'\npoint = 2", "known: points"),
        ("[[question]]\nid = 'a'\nkey = 'x'\npoints = -1", "number"),
        ("[[question]]\nid = 'a'\nkey = 'x'\npartial = { sign = 2 }", "≤ 1"),
        ("[[question]]\nid = 'a'\nkey = 'x'\npartial = { signe = 0.5 }", "known: sign"),
        ('[[question]]\nid = "a"\nkey = "\\beta"', "single quotes"),
        ('[[question]]\nid = "a"\nkey = "\\nabla f"', "single quotes"),
        ('[[question]]\nid = "a"\nkey = "\\lambda"', "single quotes"),
        ("[[question]]\nid = 'a'\nkey = 'x'\n[[question]]\nid = 'A'\nkey = 'x'", "twice"),
        ("[question]\nid = 'a'", "start each entry"),
    ],
)
def test_a_fault_in_the_key_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_key(text, "key.toml")


def test_nobody_is_marked_by_a_wrong_key(desk, capsys):
    desk.write("key.toml", desk.key.read_text().replace("'2(x - 1)'", "'2(1 - x)'"))
    assert desk.points(desk.table(["a", "2x - 2", "x^2 + 1"], ["b", "2 - 2x", "0"])) == {"a": [None, 1], "b": [None, 0]}
    assert [question["verified"] for question in desk.json["questions"]] == [False, False]
    printed = capsys.readouterr().out
    assert "WRONG" in printed and "not verified" in printed


def test_a_key_alone_prints_as_a_marking_scheme(desk, capsys):
    assert main(["grade", str(desk.key), "-o", str(desk.out)]) == 0
    assert "wrong sign → 1" in capsys.readouterr().out
    assert "<math" in desk.read("scheme.html")


def test_one_answer_is_marked_by_the_key_file(desk, capsys):
    assert main(["compare", "2 - 2x", str(desk.key), "--question", "q1", "--format", "json"]) == 1
    assert json.loads(capsys.readouterr().out)["points"] == 1


def test_a_correction_is_a_key_and_its_error_marks_nobody(desk):
    desk.key = desk.write("correction.md", CORRECTION)
    table = desk.table(["a", "3(1 - x)^2", "6x + 6", "f(2) = 1"], header=["student", "1.1", "1.2", "1.3"])
    assert desk.points(table) == {"a": [1, None, None]}
    assert "Line 7 of the correction is wrong" in desk.read("key.toml")
    assert [question.kind for question in load_key(desk.out / "key.toml").questions] == ["answer", "answer", "proof"]

    edited = desk.read("key.toml").replace("key = '6x + 6'", "key = '6x - 6'")
    desk.write("out/key.toml", edited)
    assert desk.points(table) == {"a": [1, 0, None]}
    assert desk.read("key.toml") == edited


def test_a_drafted_key_keeps_only_the_definition_in_force(desk):
    text = (
        r"Let $x > 0$ and $f(x) = x^2$."
        + "\n\n1. We have $f'(x) = 2x$.\n\n2. Now define $f(x) = x^3$. Then $f'(x) = 3x^2$."
    )
    key = load_key(desk.write("correction.md", text))
    assert [verify_key(question.expected).status for question in key.questions] == ["proved", "proved"]
    assert "f(x) = x^2" not in key.questions[1].given


@pytest.mark.parametrize("sheet", ["lasso", "logistic"])
def test_the_shipped_keys_pass_their_own_check(examples, sheet):
    questions = [each for each in load_key(examples / "keys" / f"{sheet}.toml").questions if each.key]
    assert [each.id for each in questions if not verify_key(each.expected).status.passed] == []


@pytest.mark.parametrize(
    ("sheet", "topic", "results"),
    [
        ("lasso", "l1-projection", {"2.3": "threshold"}),
        ("lasso", "elastic-net", {"3.1": "partial", "3.2": "cases"}),
        (
            "logistic",
            "logistic-classifier",
            {"1.3": "rising", "1.4": "falling_class", "2.1": "vertical", "2.2": "oblique", "2.3": "half_plane"},
        ),
        ("logistic", "logistic-likelihood", {"4.1": "likelihood", "4.2": "hessian"}),
    ],
)
def test_the_shipped_keys_accept_the_derived_results(examples, sheet, topic, results):
    questions = {each.id: each for each in load_key(examples / "keys" / f"{sheet}.toml").questions}
    derived = proofs.derive(topic)
    for id, name in results.items():
        assert proofs.compare(derived.latex(name), questions[id].key, questions[id].given).status.passed, id
