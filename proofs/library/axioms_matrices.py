"""Theorems of matrix analysis. Each is tried where a formula holds a part that looks like its `trigger`."""

from proofs.language import Text
from proofs.library.axioms import Axiom

_SQUARES = (r"A, B \in \mathbb{R}^{n \times n}",)
_FACTORS = (r"A \in \mathbb{R}^{n \times p}", r"B \in \mathbb{R}^{p \times m}")
_ALIKE = (r"A, B \in \mathbb{R}^{n \times p}",)
_UPDATE = (r"A \in \mathbb{R}^{n \times n}", r"U \in \mathbb{R}^{n \times p}", r"V \in \mathbb{R}^{p \times n}")
_LOW, _HIGH = r"\lambda_{\min}", r"\lambda_{\max}"

_RANKS = Text("the inequalities on ranks", "inégalités sur le rang")
_SPECTRAL = Text("the spectral theorem", "théorème spectral")
_NORMS = Text("matrix norms are submultiplicative", "les normes matricielles sont sous-multiplicatives")
_LOEWNER = Text("inversion reverses the semidefinite order", "l'inversion renverse l'ordre des matrices symétriques")

TRIGGERED = (
    Axiom(
        Text("the matrix determinant lemma", "lemme du déterminant"),
        r"\det(A + U V) = \det(A) \det(I_p + V A^{-1} U)",
        _UPDATE,
        r"\det(A + U V)",
    ),
    Axiom(
        _RANKS,
        r"\rank(A) \leq n \land \rank(A) \leq p \land \rank(A) = \rank(A^T) = \rank(A^T A) = \rank(A A^T)",
        _ALIKE,
        r"\rank(A)",
    ),
    Axiom(
        _RANKS,
        r"\rank(A) + \rank(B) - p \leq \rank(A B) \leq \min(\rank(A), \rank(B), n, p, m)",
        _FACTORS,
        r"\rank(A B)",
    ),
    Axiom(_RANKS, r"\rank(A + B) \leq \rank(A) + \rank(B)", _ALIKE, r"\rank(A + B)"),
    Axiom(
        _SPECTRAL,
        rf"{_LOW}(A) \tr(B) \leq \tr(A B) \leq {_HIGH}(A) \tr(B) \land \tr(B) \geq 0",
        (*_SQUARES, r"B \succeq 0"),
        r"\tr(A B)",
    ),
    Axiom(_SPECTRAL, rf"{_LOW}(A) + (n - 1) {_HIGH}(A) \geq \tr(A)", _SQUARES, rf"{_LOW}(A)"),
    Axiom(_SPECTRAL, rf"{_HIGH}(A) + (n - 1) {_LOW}(A) \leq \tr(A)", _SQUARES, rf"{_HIGH}(A)"),
    Axiom(
        _SPECTRAL,
        rf"{_HIGH}(A^{{-1}}) {_LOW}(A) = 1 \land {_LOW}(A^{{-1}}) {_HIGH}(A) = 1",
        (*_SQUARES, r"A \succ 0"),
        rf"{_HIGH}(A^{{-1}})",
    ),
    Axiom(_SPECTRAL, r"\log \det(A) \leq n \log(\tr(A) / n)", (*_SQUARES, r"A \succ 0"), r"\det(A)"),
    Axiom(_SPECTRAL, r"\det(B) \leq \det(A)", (*_SQUARES, r"B \succeq 0", r"A \succeq B"), r"\det(B) \leq \det(A)"),
    Axiom(_SPECTRAL, r"\det(A) \geq \det(B)", (*_SQUARES, r"B \succeq 0", r"A \succeq B"), r"\det(A) \geq \det(B)"),
    Axiom(
        Text("Schur's product theorem", "théorème du produit de Schur"),
        r"A \odot B \succeq 0",
        (*_SQUARES, r"A \succeq 0", r"B \succeq 0"),
        r"A \odot B",
    ),
    Axiom(_LOEWNER, r"B^{-1} \succeq A^{-1}", (*_SQUARES, r"B \succ 0", r"A \succeq B"), r"B^{-1} \succeq A^{-1}"),
    Axiom(_LOEWNER, r"A^{-1} \succ 0", (*_SQUARES, r"A \succ 0"), r"A^{-1}"),
    Axiom(_NORMS, r"\|A B\|_F \leq \|A\|_{op} \|B\|_F \leq \|A\|_F \|B\|_F", _FACTORS, r"\|A B\|_F"),
    Axiom(_NORMS, r"\|A B\|_{op} \leq \|A\|_{op} \|B\|_{op}", _FACTORS, r"\|A B\|_{op}"),
    Axiom(_NORMS, r"\|A + B\|_{op} \leq \|A\|_{op} + \|B\|_{op}", _ALIKE, r"\|A + B\|_{op}"),
    Axiom(
        _SPECTRAL,
        r"\|A^T\|_{op} = \|A\|_{op} \leq \|A\|_F \leq \sqrt{\min(n, p)} \|A\|_{op}",
        _ALIKE,
        r"\|A\|_{op}",
    ),
)
