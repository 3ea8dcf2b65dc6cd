import pytest

GIVENS = {
    "none": [],
    "x": [r"x \in \mathbb{R}", r"\lambda > 0"],
    "regression": [
        r"X \in \mathbb{R}^{n \times p}",
        r"y \in \mathbb{R}^n",
        r"\beta \in \mathbb{R}^p",
        r"\lambda > 0",
        r"L(\beta) = \frac{1}{2n} \|y - X\beta\|^2 + \lambda \|\beta\|^2",
    ],
    "sample": [r"x \in \mathbb{R}^n", r"\bar x = \frac1n \sum_{i=1}^n x_i"],
    "clip": [r"r \in \mathbb{R}", r"\delta > 0"],
    "matrices": [r"S \in \mathbb{R}^{d \times d}", r"A \in \mathbb{R}^{d \times d}", r"v \in \mathbb{R}^d"],
    "normal": [r"\mu \in \mathbb{R}", r"\sigma > 0", r"n \in \mathbb{N}", r"n \geq 1"],
}
QUESTIONS = {
    "ridge": (r"(X^\top X + \lambda I_p)^{-1} X^\top y", "regression"),
    "gradient": (r"\frac1n X^\top (X\beta - y) + 2\lambda\beta", "regression"),
    "normal equations": (r"X^\top X \beta = X^\top y", "regression"),
    "variance": (r"\frac1n \sum_{i=1}^n (x_i - \bar x)^2", "sample"),
    "clip": (r"\begin{cases} r & |r| \le \delta \\ \delta \operatorname{sign}(r) & |r| > \delta \end{cases}", "clip"),
    "band": (r"|x| \le \lambda", "x"),
    "identity": ("x", "x"),
    "root": ("x = 2", "none"),
    "product": ("A S v", "matrices"),
    "outer": (r"S - v v^\top", "matrices"),
    "pair": (r"\begin{pmatrix} 2x \\ \lambda \end{pmatrix}", "x"),
    "shift": (r"y + \lambda \mathbf{1}_n", "regression"),
    "law": (r"\mathcal{N}(\mu, \sigma^2 / n)", "normal"),
}


@pytest.fixture
def compare():
    """The verdict on an answer to one of the questions above."""
    import proofs

    def run(question, answer, **options):
        key, given = QUESTIONS[question]
        return proofs.compare(answer, key, given=GIVENS[given], **options)

    return run


@pytest.fixture
def givens():
    return GIVENS
