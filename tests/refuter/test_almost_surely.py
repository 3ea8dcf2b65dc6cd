import pytest

from proofs.checking.claims import check_claim

NORMAL = r" ;; Z \sim \mathcal{N}(0, 1)"
UNIFORM = r" ;; U \sim \mathcal{U}(0, 1)"


def status(line):
    claim, *given = line.split(" ;; ")
    return check_claim(claim, given).status


@pytest.mark.parametrize(
    "line",
    [
        r"\log(1 + Z^2) \le Z^2" + NORMAL,
        r"-\log U \sim \mathcal{E}(1)" + UNIFORM,
        r"(Z + W)^2 \perp Z - W ;; W \sim \mathcal{N}(0, 1) ;; Z \perp W" + NORMAL,
    ],
)
def test_a_true_claim_passes(line):
    assert status(line).passed


@pytest.mark.parametrize(
    "line",
    [
        r"Z = 1 \iff E[(Z - 1)^2] = 0",
        r"P(Z > 2) = 0 \iff Z \le 2",
        r"E[Z^2] > 0 \iff Z \neq 0",
        r"E[Z^2] > E[Z]^2 \Rightarrow \neg \exists a, Z = a",
        r"E[Z^2 \mid W] = 0 \iff Z = 0",
        r"E[Z^2 W^2] = 0 \iff (Z = 0 \lor W = 0)",
        r"(\forall i \in \{1, \dots, n\}, Z_i = 0) \iff \sum_{i=1}^n E[Z_i^2] = 0",
        r"C Z = 0 ;; C \in \mathbb{S}^n_+ ;; C^2 = 0 \cdot C ;; Z \sim \mathcal{N}(0, C)",
        r"Q Z = Z ;; Q \in \mathbb{R}^{n \times n} ;; Q is an orthogonal projection ;; Z \sim \mathcal{N}(0, Q)",
        r"\exists s \in \{1, 2\}, E[U \mid 3U = s] = 1/3" + UNIFORM,
        r"\exists s \in \{0, 1\}, P(1/(Z - s) > 0) = 1/2" + NORMAL,
    ],
)
def test_a_true_claim_is_not_refuted(line):
    assert status(line) != "refuted"


@pytest.mark.parametrize(
    "line",
    [
        r"E[Z] = 0 \iff Z = 0",
        r"\operatorname{Var}(Z) = 0 \iff Z = 1",
        r"Z \ge 0 \Rightarrow E[Z] > 0",
        r"\log(2 + Z^2) < 40" + NORMAL,
        r"\log U > -20" + UNIFORM,
        r"Z^\top Z > 0 ;; C \in \mathbb{S}^n_+ ;; Z \sim \mathcal{N}(0, C)",
        r"\log(1 + N) < 5 ;; N \sim \mathcal{P}(2)",
    ],
)
def test_a_false_claim_is_refuted(line):
    assert status(line) == "refuted"


@pytest.mark.parametrize(
    "line",
    [
        r"(Z = 0 \lor Z = 1) \Rightarrow \operatorname{Var}(Z) = 0",
        r"(Z = 0 \lor Z = 1) \Rightarrow E[Z] \in \{0, 1\}",
        r"(Z \ge 0 \lor Z \le 0) \Rightarrow E[|Z|] = |E[Z]|",
        r"E[Z^2] = 1 \iff Z^2 = 1",
        r"\min(Z, 9) \sim \mathcal{N}(0, 1)" + NORMAL,
        r"\sin(2 \pi U) \perp \sin(14 \pi U)" + UNIFORM,
        r"P(Z \le 0) = 1/2 ;; v \in \mathbb{R}^n ;; Z \sim \mathcal{N}(0, v^\top v)",
    ],
)
def test_a_false_claim_does_not_pass(line):
    assert not status(line).passed


@pytest.mark.parametrize("law", [r"\mathcal{N}(0, 1)", r"\mathcal{E}(1)"])
def test_the_end_of_a_support_may_be_an_unknown_that_is_solved_for(law):
    assert not status(rf"a = b ;; X \sim {law} ;; X \sim \mathcal{{U}}(a, b)").flagged
