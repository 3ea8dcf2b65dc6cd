"""Minimising a quadratic plus a multiple of |t|: the three cases that soft-thresholding and the elastic net share."""

from proofs.derivations import engine
from proofs.derivations.draft import Draft
from proofs.derivations.engine.bridge import Bridge
from proofs.derivations.handout import Layout
from proofs.formula import Expr, Named, Op, apply, is_op, num, replaced, with_children
from proofs.formula.printer import latex


def sum_rule(d: Draft, gradient: Expr, weight: str, point: Expr) -> Expr:
    """The subdifferential of a smooth function plus `weight` times the ℓ¹ norm."""
    return d.read(r"\{#1 + #2 z : z \in \partial \|#3\|_1\}", gradient, weight, point)


def factored(formula: Expr) -> Expr:
    """With each whole common factor taken out of its sum: 2(1 + λ), and not 2 + 2λ."""

    def rule(node: Expr) -> Expr:
        if not is_op(node, Op.ADD):
            return node
        bridge = Bridge(engine.Facts())
        common, rest = bridge.lower(node).primitive()
        return apply(Op.MUL, num(int(common)), bridge.lift(rest)) if common.is_Integer and common > 1 else node

    return rule(
        with_children(formula, [part if isinstance(part, Named) else factored(part) for part in formula.children])
    )


def three_cases(d: Draft, slope: Expr, weight: str, unknown: str, datum: str) -> Expr:
    """Solve slope + weight·z = 0, with z in ∂|unknown|, and say for which values of `datum` each case arises.

    Returns the solution, by cases.
    """
    cases: list[Expr] = []
    facts, t = d.facts(datum), d.read(unknown)
    for sign, order, z, en, fr in (("+", ">", 1, "positive", "positive"), ("-", "<", -1, "negative", "négative")):
        equation = d.read(f"#1 {sign} #2 = 0", slope, weight)
        root = factored(engine.solve(equation, t, facts))
        region = engine.solve(d.read(f"#1 {order} 0", root), d.read(datum), facts)
        cases += [region, root]
        d.case(
            f"For a {en} solution, $z$ equals ${z}$, and #1. It remains to check the sign: #2.",
            f"Pour une solution strictement {fr}, $z$ vaut ${z}$, et #1. Reste à vérifier le signe : #2.",
            d.result(en, root, rf"{latex(equation)} \iff {unknown} = #1", Layout.DISPLAY),
            d.claim(rf"#1 {order} 0 \iff #2", root, region),
        )
    with d.locally():
        d.let(r"z \in \mathbb{R}")
        equation = d.read("#1 + #2 z = 0", engine.tidy(replaced(slope, t, num(0)), facts), weight)
        dual = engine.solve(equation, d.letter("z"), facts)
        region = engine.solve(d.read(r"|#1| \leq 1", dual), d.read(f"|{datum}|"), facts)
        d.case(
            "For a zero solution, $z$ may be any point of $[-1, 1]$, and #1. It remains to check the bound: #2.",
            "Pour une solution nulle, $z$ est un point quelconque de $[-1, 1]$, et #1. Reste à vérifier la borne : #2.",
            d.show(r"#1 \iff z = #subgradient", equation, subgradient=dual),
            d.claim(r"\left|#1\right| \leq 1 \iff #2", dual, region),
        )
    return apply(Op.CASES, *cases[:2], region, num(0), *cases[2:])
