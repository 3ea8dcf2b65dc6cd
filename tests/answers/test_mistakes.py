import pytest


@pytest.mark.parametrize(
    ("question", "answer", "mistake"),
    [
        ("ridge", "inv(X'X - lambda*I) X'y", "sign"),
        ("gradient", "X'X beta/n + X'y/n + 2 lambda beta", "sign"),
        ("band", "|x| >= lambda", "sign"),
        ("normal equations", "X'X beta = -X'y", "sign"),
        ("ridge", "(X'X + n*lambda*I)^-1 X'y", "factor"),
        ("gradient", "(2/n)*(X'X beta - X'y) + 2 lambda beta", "factor"),
        ("variance", r"\frac1{n-1} \sum_i (x_i - \bar x)^2", "factor"),
        ("clip", "max(-delta/2, min(r, delta/2))", "factor"),
        ("law", "N(mu, sigma^2)", "factor"),
        ("gradient", "X'X beta/n + 2 lambda beta", "missing-term"),
        ("variance", r"\frac1n \sum_i x_i^2", "missing-term"),
        ("product", "A S v + v", "extra-term"),
        ("gradient", "X'(X beta - y)/n + 2 lambda beta + 1", "extra-term"),
        ("ridge", "(X'X + lambda I)^-1 X y", "transpose"),
        ("gradient", "(X beta - y)'X/n + 2 lambda beta'", "transpose"),
        ("product", "A' S v", "transpose"),
        ("outer", "S - v'v", "transpose"),
        ("product", "S A v", "order"),
        ("ridge", "X'y (X'X + lambda I)^-1", "order"),
        ("ridge", "(X'X + lambda)^-1 X'y", "shape"),
        ("gradient", "X'(X beta - y)/p + 2*lambda*beta", "wrong-symbol"),
        ("outer", "A - v v'", "wrong-symbol"),
        ("clip", "min(r, delta)", "missing-case"),
        ("band", "|x| < lambda", "missing-case"),
        ("band", "x <= lambda", "missing-case"),
        ("gradient", "X'(X beta - y)/n + 2 lambda sign(beta)", "other"),
        ("ridge", "(X'X + lambda I) X'y", "other"),
    ],
)
def test_a_wrong_answer_gets_its_mistake_by_name(compare, question, answer, mistake):
    verdict = compare(question, answer)
    assert verdict.status.flagged
    assert verdict.mistake == mistake
