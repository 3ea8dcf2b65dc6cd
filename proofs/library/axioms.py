"""The textbook theorems that a proof may rest on. Those with a statement are data, and are tested on instances."""

from dataclasses import dataclass
from functools import cached_property

from proofs.formula import Expr, Problem, Var, meaning, variables
from proofs.language import Text
from proofs.library import read_problem

FERMAT = Text("Fermat's rule", "règle de Fermat")
CONVEX_SLOPES = Text("convexity by increasing slopes", "convexité par croissance des pentes")
DUAL_NORM = Text("the subgradients of a norm", "sous-gradients d'une norme")
MEAN_VALUE = Text("the mean value theorem", "théorème des accroissements finis")


@dataclass(frozen=True)
class Axiom:
    name: Text
    claim: str
    given: tuple[str, ...]
    trigger: str = ""

    @cached_property
    def problem(self) -> Problem:
        return read_problem(self.claim, self.given)

    @cached_property
    def pattern(self) -> Expr:
        return meaning(read_problem(self.trigger, self.given).claim)

    @cached_property
    def letters(self) -> list[Var]:
        return variables(self.problem.claim, *self.problem.hypotheses)


_REAL = (r"u \in \mathbb{R}",)
_PAIR = (r"a \in \mathbb{R}^n", r"b \in \mathbb{R}^n")
_SQUARE = (r"A \in \mathbb{R}^{n \times n}",)
_EVERY_V = r"\forall v \in \mathbb{R}^n, "
_SOME_V = r"\exists v \in \mathbb{R}^n, "

EXP_GROWS = Axiom(
    Text("exp is increasing", "croissance de exp"),
    r"(u > 0 \iff e^u > 1) \land (u = 0 \iff e^u = 1)",
    _REAL,
)
EXP_TANGENT = Axiom(
    Text("exp is strictly convex", "convexité stricte de exp"),
    r"(u = 0 \implies e^u = 1) \land (u \neq 0 \implies (e^u > 1 + u \land e^{-u} > 1 - u))",
    _REAL,
)
EXP_TAYLOR = Axiom(
    Text("Taylor's formula for exp", "formule de Taylor pour exp"),
    r"e^u \geq 1 + u + \frac{u^2}{2} + \frac{u^3}{6} \land "
    r"(1 - u + \frac{u^2}{2} - \frac{u^3}{6} + \frac{u^4}{24} - \frac{u^5}{120}) e^u \leq 1",
    _REAL,
)
CIRCLE = Axiom(
    Text("the bounds of sin and cos", "bornes de sin et cos"),
    r"\sin(u)^2 \leq u^2 \land \cos(u) \geq 1 - \frac{u^2}{2} \land |\cos(u)| \leq 1 \land |\sin(u)| \leq 1",
    _REAL,
)
CAUCHY_SCHWARZ = Axiom(
    Text("the Cauchy–Schwarz inequality", "inégalité de Cauchy-Schwarz"),
    r"(\sum_{i=1}^n w_i a_i b_i)^2 \leq (\sum_{i=1}^n w_i a_i^2) (\sum_{i=1}^n w_i b_i^2)",
    (*_PAIR, r"w \in \mathbb{R}^n", r"\forall i, w_i \geq 0"),
)
CAUCHY_SCHWARZ_NORMS = Axiom(CAUCHY_SCHWARZ.name, r"|a^T b| \leq \|a\| \|b\|", _PAIR)
CAUCHY_SCHWARZ_TRACE = Axiom(
    CAUCHY_SCHWARZ.name,
    r"|\operatorname{tr}(a^T b)| \leq \|a\|_F \|b\|_F",
    (r"a \in \mathbb{R}^{n \times p}", r"b \in \mathbb{R}^{n \times p}"),
)
CAUCHY_SCHWARZ_FORM = Axiom(
    CAUCHY_SCHWARZ.name, r"(a^T A b)^2 \leq (a^T A a) (b^T A b)", (*_PAIR, *_SQUARE, r"A \succeq 0")
)
RAYLEIGH = Axiom(
    Text("Rayleigh's quotient", "quotient de Rayleigh"),
    rf"({_EVERY_V} v^T A v \leq \lambda_{{\max}}(A) \|v\|^2) \land "
    rf"({_SOME_V} \|v\|^2 = 1 \land A v = \lambda_{{\max}}(A) v \land v^T A v = \lambda_{{\max}}(A))",
    _SQUARE,
)
SINGULAR = Axiom(
    Text("a singular matrix has a kernel", "une matrice singulière a un noyau"),
    rf"\det(A) = 0 \implies ({_SOME_V} \|v\|^2 = 1 \land A v = 0 \land v^T A v = 0)",
    _SQUARE,
)
INJECTIVE = Axiom(
    Text("an invertible matrix is injective", "une matrice inversible est injective"),
    r"b = 0",
    (*_SQUARE, r"b \in \mathbb{R}^n", r"\det(A) \neq 0", "A b = 0"),
)
POSITIVE_DETERMINANT = Axiom(
    Text("the determinant is the product of the eigenvalues", "le déterminant est le produit des valeurs propres"),
    rf"\det(A) \leq 0 \implies ({_SOME_V} \|v\|^2 = 1 \land v^T A v \leq 0)",
    _SQUARE,
)

AXIOMS = (
    EXP_GROWS,
    EXP_TANGENT,
    EXP_TAYLOR,
    CIRCLE,
    CAUCHY_SCHWARZ,
    CAUCHY_SCHWARZ_NORMS,
    CAUCHY_SCHWARZ_TRACE,
    CAUCHY_SCHWARZ_FORM,
    RAYLEIGH,
    SINGULAR,
    INJECTIVE,
    POSITIVE_DETERMINANT,
)
