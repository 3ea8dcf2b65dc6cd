"""The sigmoid, and the regions into which a logistic classifier cuts its inputs."""

from itertools import pairwise

import sympy

from proofs.derivations import engine
from proofs.derivations.draft import Draft
from proofs.derivations.figure import Area, Axis, Colour, Dots, Label, Line, Mark, Plot, Point, numbered, points
from proofs.derivations.handout import Derivation, Formula, Layout
from proofs.derivations.topics import LOGISTIC
from proofs.derivations.topics.link import SIGMOID, define_link
from proofs.formula import Expr, Op, is_op, minus, replaced, substitute, unfold, walk
from proofs.language import Text

_HALF = "1/2"
_SQUARE = ((-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0))


def derive(link: str = SIGMOID) -> Derivation:
    """`link` is the probability of class 1 at the score t."""
    d = Draft()
    with d.exercise(LOGISTIC, 1, "A classifier on a segment", "Un classifieur sur un segment"):
        d.say(
            "For #1, the sigmoid is defined by #2. Let #3 and #4. Define #5. The input $x$ is put in class 1 when "
            "this number is at least $1/2$, and in class 0 otherwise.",
            r"Pour #1, la sigmoïde est définie par #2. Soient #3 et #4. On pose #5. L'entrée $x$ est rangée dans la "
            r"classe 1 quand ce nombre vaut au moins $1/2$, et dans la classe 0 sinon.",
            *define_link(d, link),
            d.let(r"\alpha, \beta \in \mathbb{R}"),
            d.let(r"x \in [-1, 1]"),
            d.let(r"C_{\alpha, \beta}(x) = \sigma(\alpha + \beta x)"),
        )
        _sigmoid(d)
        _segment(d)
        _steep(d, 5, "+")
        _steep(d, 6, "-")
    with d.exercise(LOGISTIC, 2, "A classifier on a square", "Un classifieur sur un carré"):
        d.say(
            "For #1, define again #2. Let #3 and #4. The input is classified as before, by the function defined by #5.",
            "Pour #1, on pose encore #2. Soient #3 et #4. L'entrée est classée comme précédemment, par la fonction "
            "définie par #5.",
            *define_link(d, link),
            d.let(r"\alpha, \beta_1, \beta_2 \in \mathbb{R}"),
            d.let(r"x_1, x_2 \in [-1, 1]"),
            d.let(
                r"C_{\alpha, \beta_1, \beta_2}(x_1, x_2) = \sigma(\alpha + \beta_1 x_1 + \beta_2 x_2)",
                layout=Layout.DISPLAY,
            ),
        )
        _square(d)
        _half_plane(d)
    return d.finished()


def _class_one(d: Draft, probability: str, unknown: str, name: str, layout: Layout) -> tuple[Formula, Expr]:
    """Solve for the values of `unknown` that are put in class 1."""
    condition = rf"{probability} \geq {_HALF}"
    region = engine.solve(d.read(condition), d.read(unknown), d.facts())
    return d.result(name, region, rf"{condition} \iff #1", layout), region


def _sigmoid(d: Draft) -> None:
    t, sigmoid, facts = d.letter("t"), d.read(r"\sigma(t)"), d.facts()
    with d.question(1, "The sigmoid", "La sigmoïde"):
        left, right = (engine.limit(sigmoid, t, d.read(end), facts) for end in (r"-\infty", r"+\infty"))
        d.say(
            r"The function $C_{0,1}$ is the sigmoid. It is strictly increasing, since #1. Its limits are #2 and #3. "
            "Finally #4 and #5, so the curve is symmetric about the point where it meets the vertical axis.",
            "La fonction $C_{0,1}$ est la sigmoïde. Elle est strictement croissante, car #1. Ses limites sont #2 et "
            "#3. Enfin #4 et #5 : la courbe est symétrique par rapport au point où elle coupe l'axe des ordonnées.",
            d.show(r"\sigma'(t) = #slope > 0", slope=engine.gradient(unfold(sigmoid), t)),
            d.claim(r"\lim_{t \to -\infty} \sigma(t) = #lower_limit", lower_limit=left),
            d.claim(r"\lim_{t \to +\infty} \sigma(t) = #upper_limit", upper_limit=right),
            d.claim(r"\sigma(0) = #centre", centre=engine.tidy(unfold(d.read(r"\sigma(0)")))),
            d.claim(r"\sigma(t) + \sigma(-t) = #1", engine.tidy(unfold(d.read(r"\sigma(t) + \sigma(-t)")))),
        )
        d.draw(_curve(sigmoid), "The sigmoid.", "La sigmoïde.")
    with d.question(2, "The decision threshold", "Le seuil de décision"):
        likelier = d.read(rf"\sigma(t) \geq {_HALF}")
        odds = next(node for node in walk(sigmoid) if is_op(node, Op.EXP))
        with d.locally():
            d.let("u > 0")
            u = d.letter("u")
            cleared = substitute(engine.solve(replaced(unfold(likelier), odds, u), u, d.facts()), {u: odds})
        d.say(
            "Multiplying by the denominator, which is positive, we get #1. The exponential is increasing, so #2.",
            "En multipliant par le dénominateur, qui est positif, on obtient #1. L'exponentielle étant croissante, #2.",
            d.claim(rf"\sigma(t) \geq {_HALF} \iff #1", cleared),
            _class_one(d, r"\sigma(t)", "t", "threshold", Layout.BOXED)[0],
        )


def _on_segment(d: Draft, probability: str, name: str) -> tuple[Formula, Formula]:
    """The condition on x for class 1, and the interval of inputs that meet it."""
    step, region = _class_one(d, probability, "x", name, Layout.INLINE)
    inputs = engine.to_sympy(region).as_set() & sympy.Interval(-1, 1)
    interval = d.read("[#1, #2]", sympy.latex(inputs.inf), sympy.latex(inputs.sup))
    members = rf"\{{x \in [-1, 1] : {probability} \geq {_HALF}\}}"
    return step, d.result(f"{name}_class", interval, f"{members} = #1", Layout.BOXED)


def _segment(d: Draft) -> None:
    with d.question(3, "A first example", "Un premier exemple"):
        d.say(
            "By question 2, we have #1. This gives class 1: #2. Class 0 is the rest of the segment, to its left.",
            "D'après la question 2, on a #1. On en déduit la classe 1 : #2. La classe 0 est le reste du segment, "
            "à sa gauche.",
            *_on_segment(d, "C_{0,1}(x)", "rising"),
        )
    with d.question(4, "A second example", "Un second exemple"):
        d.say(
            "In the same way, we have #1, hence #2. Every input is in class 1, and class 0 is empty.",
            "De même, on a #1, d'où #2. Toutes les entrées sont dans la classe 1, et la classe 0 est vide.",
            *_on_segment(d, "C_{1,-1}(x)", "falling"),
        )


def _steep(d: Draft, number: int, sign: str) -> None:
    probability, end = r"C_{\alpha, \beta}(x)", rf"{sign}\infty"
    with d.question(number, f"The limit at ${end}$", f"La limite en ${end}$"), d.locally():
        d.say(
            r"Fix $\alpha$, and suppose that #1. The score $\alpha + \beta x$ tends to infinity, with "
            + ("the sign of $x$." if sign == "+" else "the sign opposite to that of $x$."),
            r"On fixe $\alpha$ et on suppose que #1. Le score $\alpha + \beta x$ tend vers l'infini, avec "
            + ("le signe de $x$." if sign == "+" else "le signe opposé à celui de $x$."),
            d.let(r"x \neq 0"),
        )
        for order, side in ((">", "right"), ("<", "left")):
            with d.locally():
                name, condition = f"{side}_at_{'plus' if sign == '+' else 'minus'}_infinity", d.let(f"x {order} 0")
                value = engine.limit(d.read(probability), d.letter(r"\beta"), d.read(end), d.facts())
                label = 1 if engine.to_sympy(value) >= 0.5 else 0
                d.case(
                    f"If #1, then #2, so $x$ ends up in class {label}.",
                    f"Si #1, alors #2, donc $x$ finit dans la classe {label}.",
                    condition,
                    d.result(name, value, rf"\lim_{{\beta \to {end}}} {probability} = #1"),
                )


def _square(d: Draft) -> None:
    with d.question(1, "A vertical boundary", "Une frontière verticale"):
        step, region = _class_one(d, "C_{0,1,0}(x_1, x_2)", "x_1", "vertical", Layout.INLINE)
        d.say(
            "By exercise 1, we have #1. Class 1 is the right half of the square, boundary included.",
            "D'après l'exercice 1, on a #1. La classe 1 est la moitié droite du carré, frontière comprise.",
            step,
        )
        d.draw(
            _regions(region),
            "The two classes for the parameters $(0, 1, 0)$.",
            "Les deux classes pour les paramètres $(0, 1, 0)$.",
        )
    with d.question(2, "An oblique boundary", "Une frontière oblique"):
        step, region = _class_one(d, "C_{1,2,-1}(x_1, x_2)", "x_2", "oblique", Layout.INLINE)
        d.say(
            "In the same way, we have #1. Class 1 lies on and below this line, and class 0 above it.",
            "De même, on a #1. La classe 1 est sous cette droite, frontière comprise, et la classe 0 au-dessus.",
            step,
        )
        d.draw(
            _regions(region),
            "The two classes for the parameters $(1, 2, -1)$.",
            "Les deux classes pour les paramètres $(1, 2, -1)$.",
        )


def _half_plane(d: Draft) -> None:
    probability, score = r"C_{\alpha, \beta_1, \beta_2}(x_1, x_2)", r"\alpha + \beta_1 x_1 + \beta_2 x_2"
    with d.question(3, "The general case", "Le cas général"):
        t = d.letter("t")
        region = substitute(engine.solve(d.read(rf"\sigma(t) \geq {_HALF}"), t), {t: d.read(score)})
        d.say(
            r"By exercise 1 again, we have #1. The vector $(\beta_1, \beta_2)$ is not zero, so this is a closed "
            "half-plane, into which that vector points. Class 1 is the part of the square that lies in it, and class 0 "
            "is the rest; either may be empty. The boundary is a straight line, which is why the classifier is called "
            "linear.",
            r"Toujours d'après l'exercice 1, on a #1. Le vecteur $(\beta_1, \beta_2)$ n'étant pas nul, c'est un "
            "demi-plan fermé, vers lequel pointe ce vecteur. La classe 1 est la partie du carré qui s'y trouve, et la "
            "classe 0 est le reste ; l'une ou l'autre peut être vide. La frontière est une droite, d'où le nom de "
            "classifieur linéaire.",
            d.result("half_plane", region, rf"{probability} \geq {_HALF} \iff #1", Layout.BOXED),
        )


def _curve(sigmoid: Expr) -> Plot:
    formula, inputs = engine.to_sympy(sigmoid), [k / 4 for k in range(-24, 25)]
    curve = points(inputs, (engine.evaluate(formula, {"t": t}) for t in inputs))
    guides = [Line(((-6, y), (6, y)), Colour.GREY, "dashed") for y in (0, 1)]
    marks: tuple[Mark, ...] = (*guides, Line(curve), Dots((curve[len(curve) // 2],)))
    y_axis = Axis(-0.1, 1.1, {0: "0", 0.5: "1/2", 1: "1"}, r"$\sigma(t)$")
    return Plot(Axis(-6, 6, numbered(-4, -2, 0, 2, 4), "$t$"), y_axis, marks, (8, 3.2))


def _regions(class_one: Expr) -> Plot:
    """Cut the square along the line on which the two sides of the affine inequality agree."""
    inside, margin = engine.to_sympy(class_one), engine.to_sympy(minus(*class_one.children))

    def at(formula: object, point: Point) -> float:
        return engine.evaluate(formula, {"x_{1}": point[0], "x_{2}": point[1]})

    classes: tuple[list[Point], list[Point]] = ([], [])
    boundary: list[Point] = []
    for start, end in pairwise(_SQUARE):
        classes[bool(at(inside, start))].append(start)
        if at(inside, start) != at(inside, end):
            share = at(margin, start) / (at(margin, start) - at(margin, end))
            crossing = (start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]))
            for corners in (*classes, boundary):
                corners.append(crossing)
    areas = [
        Area(tuple(corners), colour)
        for corners, colour in zip(classes, (Colour.PALE_ORANGE, Colour.PALE_BLUE), strict=True)
    ]
    labels = [
        Label((sum(x for x, _ in c) / len(c), sum(y for _, y in c) / len(c)), Text(f"class {k}", f"classe {k}"))
        for k, c in enumerate(classes)
    ]
    x_axis, y_axis = (Axis(-1, 1, numbered(-1, 0, 1), title) for title in ("$x_1$", "$x_2$"))
    return Plot(x_axis, y_axis, (*areas, Line(tuple(boundary)), *labels), (4.4, 4.4))
