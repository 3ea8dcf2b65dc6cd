"""The projection on the ℓ¹ ball is a soft-thresholding, whose threshold is found by sorting."""

from proofs.derivations import engine
from proofs.derivations.draft import Draft, mention
from proofs.derivations.figure import Area, Axis, Colour, Dots, Label, Line, Mark, Plot, numbered
from proofs.derivations.handout import Citation, Derivation, Layout
from proofs.derivations.topics import theorems
from proofs.derivations.topics.soft_threshold import DISTANCE, WEIGHT, exercise
from proofs.formula import Expr, minus, replaced, substitute

_SHRUNK = r"S_{\lambda_\star}(\beta)"
_MULTIPLIER = (r"\lambda_\star > 0", rf"\|{_SHRUNK}\|_1 = R")
_PROJECTION = r"\operatorname*{argmin}_{\alpha \in \mathbb{R}^p,\ \|\alpha\|_1 \leq R} #1"
_INDICES = r"\{1, \dots, p\}"


def derive(distance: str = DISTANCE, weight: str = WEIGHT) -> Derivation:
    """Minimise `distance` over the ball. Its Lagrangian adds `weight` times the ℓ¹ norm of α."""
    d = Draft()
    with exercise(d, distance, weight) as shrunk:
        with d.question(2, "From the constraint to the penalty", "De la contrainte à la pénalité"):
            _duality(d, distance, weight)
        with d.question(3, "The threshold", "Le seuil"):
            count, threshold = _threshold(d, shrunk)
            d.draw(
                _plot(shrunk.formula, count, threshold),
                r"Three points and their projections on the unit ball of $\ell^1$. A projection that falls on a vertex "
                "has a zero coordinate.",
                r"Trois points et leurs projections sur la boule unité de $\ell^1$. Une projection qui tombe sur un "
                "sommet a une coordonnée nulle.",
            )
    return d.finished()


def _duality(d: Draft, distance: str, weight: str) -> None:
    radius = d.let("R > 0")
    with d.locally():
        d.say(
            r"Let #1 be the radius of the ball. If #2, then $\beta$ is its own projection: #3.",
            r"Soit #1 le rayon de la boule. Si #2, alors $\beta$ est sa propre projection : #3.",
            radius,
            d.let(r"\|\beta\|_1 \leq R"),
            d.show(rf"\beta \in {_PROJECTION}", distance),
        )
    d.say(
        r"From now on, suppose that #1. As $\lambda$ grows from zero, the norm $\|S_\lambda(\beta)\|_1$ decreases "
        r"continuously from $\|\beta\|_1$ to zero, so it takes the value $R$#2. Let #3 be such that #4.",
        r"On suppose désormais que #1. Quand $\lambda$ croît à partir de zéro, la norme $\|S_\lambda(\beta)\|_1$ "
        r"décroît continûment de $\|\beta\|_1$ à zéro, et prend donc la valeur $R$#2. Soit #3 tel que #4.",
        d.let(r"\|\beta\|_1 > R"),
        Citation(theorems.INTERMEDIATE_VALUE),
        *map(d.let, _MULTIPLIER),
    )
    alpha = d.letter(r"\alpha")
    nearest = substitute(d.read(distance), {alpha: d.read(_SHRUNK)})
    multiplier = substitute(d.read(weight), {d.letter(r"\lambda"): d.read(r"\lambda_\star")})
    optimal = d.claim(rf"F_{{\lambda_\star}}({_SHRUNK}) \leq F_{{\lambda_\star}}(\alpha)")
    bound = d.show(r"#1 \leq #2 + #3(\|\alpha\|_1 - R)", nearest, distance, multiplier, using=[optimal])
    with d.locally():
        feasible = d.let(r"\|\alpha\|_1 \leq R")
        closer = d.claim(r"#1 \leq #2", nearest, distance, using=[bound])
    d.say(
        "By question 1, we have #1, which gives #2. If #3, then #4.",
        "D'après la question 1, on a #1, ce qui donne #2. Si #3, alors #4.",
        optimal,
        bound,
        feasible,
        closer,
    )
    d.say(
        r"The projection on a closed convex set is unique, so it is the soft-thresholding at $\lambda_\star$, which "
        "acts as a Lagrange multiplier: #1.",
        r"La projection sur un convexe fermé étant unique, c'est donc le seuillage doux de seuil $\lambda_\star$, qui "
        "joue le rôle de multiplicateur de Lagrange : #1.",
        d.conclude(rf"{_SHRUNK} \in {_PROJECTION}", distance),
    )


def _threshold(d: Draft, shrunk: engine.Solution) -> tuple[Expr, Expr]:
    star, facts = d.letter(r"\lambda_\star"), d.facts()
    # By symmetry, the size of a surviving coordinate is the solution's positive case, taken at |β_j|.
    survives, excess = (substitute(part, {d.letter(r"\lambda"): star}) for part in shrunk.cases[0])
    cut = survives.children[1]
    order = d.let(r"|\beta_{(1)}| \geq \dots \geq |\beta_{(p)}|")
    term = replaced(excess, d.read(r"\beta_j"), d.read(r"|\beta_{(j)}|"))
    with d.locally():
        d.let(rf"J \in {_INDICES}")
        total = engine.expand(d.read(r"\sum_{j=1}^{J} (#1)", term), d.facts(r"\beta_{(j)}"))
        lowest = engine.solve(d.read(r"#1 = |\beta_{(J)}|", cut), star, facts)
        profile = engine.tidy(substitute(total, {star: lowest}), facts)
        length = d.letter("J")
        # At the level of coordinate J + 1, that coordinate adds nothing to the sum.
        following = substitute(total, {star: substitute(lowest, {length: d.read("J + 1")})})
        rise = engine.tidy(minus(following, profile), facts)

    d.let(rf"J_\star \in {_INDICES}")
    survivors = d.suppose(rf"J_\star = \max\{{J \in {_INDICES} : |\beta_{{(J)}}| > #1\}}", cut, layout=Layout.DISPLAY)
    total = substitute(total, {length: d.letter(r"J_\star")})
    balance = d.show(
        rf"R = \|{_SHRUNK}\|_1 = \sum_{{j=1}}^{{p}} (#1)_+ = \sum_{{j=1}}^{{J_\star}} (#1) = #2", term, total
    )
    threshold = engine.solve(d.read("#1 = R", total), star, facts)
    d.say(
        "As above, let #1 be such that #2. Sort the coordinates by decreasing absolute value, writing #3. The radius "
        r"is positive, so at least one of them survives the thresholding. Define #4. Exactly the first $J_\star$ "
        "sorted coordinates survive, so #5. Solving for the threshold gives #6.",
        "Soit encore #1 tel que #2. On range les coordonnées par valeur absolue décroissante, en notant #3. Le rayon "
        r"étant strictement positif, l'une au moins survit au seuillage. On pose #4. Ce sont les $J_\star$ premières "
        "qui survivent, donc #5. On en tire le seuil : #6.",
        *map(mention, _MULTIPLIER),
        order,
        survivors,
        balance,
        d.conclude(r"\lambda_\star = #threshold", threshold=threshold, using=[balance]),
    )

    index, definition = d.let(rf"J \in {_INDICES}"), d.let("G(J) = #1", profile, layout=Layout.DISPLAY)
    with d.locally():
        inner = d.let("J < p")
        d.say(
            r"It remains to find $J_\star$ without knowing $\lambda_\star$. For #1, define #2. "
            "This sequence is non-decreasing. Indeed, if #3, then #4.",
            r"Il reste à trouver $J_\star$ sans connaître $\lambda_\star$. Pour #1, on pose #2. "
            "Cette suite est croissante. En effet, si #3, alors #4.",
            index,
            definition,
            inner,
            d.show(r"G(J + 1) - G(J) = #rise \geq 0", rise=rise),
        )
    last = d.claim(r"|\beta_{(J_\star)}| > #1", cut)
    below = d.claim(r"G(J_\star) < R", using=[balance, last])
    d.say(
        r"By definition of $J_\star$, we have #1, hence #2. There are then two cases.",
        r"Par définition de $J_\star$, on a #1, d'où #2. Deux cas se présentent alors.",
        last,
        below,
    )
    with d.locally():
        short, dropped = d.let(r"J_\star < p"), d.claim(r"|\beta_{(J_\star + 1)}| \leq #1", cut)
        d.case(
            "If #1, then #2, hence #3, and the later terms of the sequence are at least as large.",
            "Si #1, alors #2, d'où #3, et les termes suivants de la suite sont au moins aussi grands.",
            short,
            dropped,
            d.claim(r"G(J_\star + 1) \geq R", using=[balance, dropped]),
        )
    d.case(
        "If #1, then every coordinate survives, and there is no later term to consider.",
        "Si #1, alors toutes les coordonnées survivent, et il n'y a pas de terme suivant à examiner.",
        mention(r"J_\star = p"),
    )
    above = d.show(r"\forall K \in \{J_\star + 1, \dots, p\},\ G(K) \geq R", using=[balance])
    count = d.read(rf"\max\{{J \in {_INDICES} : #1 < R\}}", profile)
    d.say(
        "In both cases, we have #1. We conclude that #2. One sort thus gives the number of survivors, then the "
        "threshold, then the projection.",
        "Dans les deux cas, on a #1. On conclut que #2. Un seul tri donne donc le nombre de coordonnées non nulles, "
        "puis le seuil, puis la projection.",
        above,
        d.conclude(r"J_\star = #count", count=count, using=[below, above]),
    )
    return count, threshold


def _plot(shrunk: Expr, count: Expr, threshold: Expr) -> Plot:
    coordinate, survivors, level = map(engine.to_sympy, (shrunk, count, threshold))
    ball = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 0))
    marks: list[Mark] = [Area(ball), Line(ball, style="thin")]
    for point in ((2.0, -0.5), (-0.35, 1.7), (1.3, 1.0)):
        values = {r"\beta": point, "R": 1, "p": 2}
        values[r"\lambda"] = engine.evaluate(level, values | {r"J_{\star}": engine.evaluate(survivors, values)})
        x, y = (float(engine.evaluate(coordinate, values | {"j": j})) for j in (1, 2))
        marks += [Line((point, (x, y)), Colour.GREY, "dashed"), Dots((point,), Colour.ORANGE), Dots(((x, y),))]
    marks += [
        Label(point, r"$\beta$", "right", Colour.ORANGE),
        Label((x, y - 0.13), f"${_SHRUNK}$", "left", Colour.BLUE),
    ]
    x_axis, y_axis = (
        Axis(-1.5, 2.5, numbered(-1, 0, 1, 2), r"$\beta_1$"),
        Axis(-1.25, 2, numbered(-1, 0, 1), r"$\beta_2$"),
    )
    return Plot(x_axis, y_axis, tuple(marks), (6.4, 5.2))
