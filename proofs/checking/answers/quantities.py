"""Whether the words before an answer name the quantity that the key gives."""

import re
from contextlib import suppress
from functools import partial

from proofs.checking.answers.equality import decided
from proofs.checking.answers.expected import Target
from proofs.checking.answers.pairs import pairs_of
from proofs.checking.answers.sides import Sides, head_of, is_differential
from proofs.checking.claims import guarded
from proofs.checking.verdict import Verdict
from proofs.formula import SCALAR, Expr, Op, Var, is_matrix, is_op, meaning
from proofs.notation import Kind, Node, NotationError, Scope, name_of, parse, read
from proofs.notation.scope import PLAIN
from proofs.notation.syntax import bare, core, is_group, nodes

_ESTIMATES = "estimator estimateur estimate estimation mle emv"
# What these stand for depends on the question, so no given object has just one.
_OPEN = (
    "probability probabilite proba interval intervalle confidence confiance statistic statistique update condition "
    "distribution law loi likelihood vraisemblance posterior"
)
_EXTREMA = frozenset(["minimum", "maximum", "optimum"])
_SECOND = frozenset(["second", "seconde", "hessian", "hessienne"])
_DERIVATIVE = "derivative derivee partial partielle gradient grad jacobian jacobienne slope pente subdifferential"
# The words that may stand for each symbol.
_WORDS = {
    symbol: words
    for symbols, words in {
        "Var V": "variance covariance",
        "Cov": "covariance variance",
        "Corr": "correlation",
        r"sd \sigma": "standard deviation error ecart type erreur",
        r"E \mu mean": "mean moyenne expectation expected esperance",
        "P": "probability probabilite proba distribution law loi",
        "min inf": "minimum optimum",
        "max sup": "maximum optimum",
        "argmin": f"minimiser minimizer minimiseur optimum point {_ESTIMATES}",
        "argmax": f"maximiser maximizer optimum point mode {_ESTIMATES}",
        "int": "integral integrale antiderivative primitive",
        "lim": "limit limite",
        "sum": "sum somme",
        "det": "determinant",
        "tr": "trace",
        "rank": "rank rang",
        "Hess": "hessian hessienne",
    }.items()
    for symbol in symbols.split()
}
# The words that may stand for a name, where the givens do not show what it is. Any other may mean something else.
_NAMES = {
    r"\\bar.*|m": _WORDS["E"],
    r"s|S|SE|se|SD": _WORDS["sd"],
    r"\\rho|r": "correlation",
    r"(\\beta|b)_0": "intercept",
    r"(\\beta|b)_1": "slope pente",
    r"F(_.*)?": "cdf distribution repartition antiderivative primitive",
    r"f(_.*)?": "density densite pdf pmf",
    r"p(_.*)?": "probability probabilite proba pmf density densite",
    r"L|\\ell": "likelihood vraisemblance limit limite loss perte",
    r"I(_.*)?": "information fisher integral integrale interval intervalle confidence confiance",
    r"IC.*|CI.*": "interval intervalle confidence confiance",
    r"MSE|EQM|R": "mse eqm risk risque",
    r"H": "hessian hessienne",
    r"J": "jacobian jacobienne",
    r"D(_.*)?": "domain domaine",
    r"[tzTZ](_.*)?": "statistic statistique",
    r"\\lambda(_.*)?": "eigenvalue eigenvalues propre propres",
    r"[xtw](_.*)?|.*\\star": "root roots racine racines critical critique point optimum "
    "minimiser minimizer minimiseur maximiser maximizer",
    r"\\(theta|beta|lambda).*|[pw]": f"{_ESTIMATES} ols mco ridge lasso",
}
_OPERATORS = frozenset(["Var", "Cov", "Corr", "sd", "E", "V", "min", "max", "argmin", "argmax", "int", "lim"])
_DRESS = re.compile(r"\\(?:math[a-z]+|boldsymbol|hat|tilde)\b|[{}]")
_LISTS = (Kind.TABLE, Kind.GROUP)
_SHORT = {"var": "variance", "sd": "deviation", "std": "deviation", "det": "determinant", "tr": "trace"}
_VARIANCES = [
    r"\frac{{\sum_k ({0}_k - \operatorname{{mean}}({0}))^2}}{{\operatorname{{len}}({0})" + less + "}}"
    for less in ("", " - 1")
]
# What a word may stand for, of each kind of object that the givens fix. A function or a curve comes with its variable.
_FORMULAS = {
    _WORDS["E"]: {"variable": [r"\mathbb{{E}}[{0}]"], "data": [r"\operatorname{{mean}}({0})"]},
    "variance": {"variable": [r"\operatorname{{Var}}({0})"], "data": _VARIANCES},
    "deviation ecart": {
        "variable": [r"\sqrt{{\operatorname{{Var}}({0})}}"],
        "data": [r"\sqrt{{" + each + "}}" for each in _VARIANCES],
    },
    "median mediane": {"data": [r"\operatorname{{median}}({0})"]},
    "sum somme": {
        "data": [r"\sum_k {0}_k"],
        "sequence": [r"\sum_{{{1}=0}}^\infty {0}_{1}", r"\sum_{{{1}=1}}^\infty {0}_{1}"],
    },
    "norm norme": {"data": [r"\|{0}\|_2"]},
    "limit limite": {"sequence": [r"\lim_{{{1} \to \infty}} {0}_{1}"]},
    "slope pente": {"curve": [r"\frac{{d{0}}}{{d{1}}}"]},
    "intercept": {"curve": [r"{0} - {1} \frac{{d{0}}}{{d{1}}}"]},
    "determinant": {"matrix": [r"\det({0})"]},
    "trace": {"matrix": [r"\operatorname{{tr}}({0})"]},
    "rank rang": {"matrix": [r"\operatorname{{rank}}({0})"]},
    "minimum": {"function": [r"\min_{{{1}}} {0}({1})"], "data": [r"\min_k {0}_k"]},
    "maximum": {"function": [r"\max_{{{1}}} {0}({1})"], "data": [r"\max_k {0}_k"]},
    "minimiser minimizer minimiseur": {"function": [r"\operatorname{{argmin}}_{{{1}}} {0}({1})"]},
    "maximiser maximizer": {"function": [r"\operatorname{{argmax}}_{{{1}}} {0}({1})"]},
    "second seconde hessian hessienne": {"function": [r"\nabla^2 {0}({1})"]},
    "derivative derivee gradient grad": {"function": [r"\nabla {0}({1})"]},
}
# Any object of these kinds has many more quantities than are listed above.
_RICH = ("variable", "matrix", "function", "data")


def names_another(sides: Sides, target: Target) -> bool:
    """Where the key's own notation says what it is, only the words for that are accepted. Else the givens may say."""
    heading = sides.heading
    if not heading:
        word = _SHORT.get(_DRESS.sub("", sides.label.text).lower()) if sides.label else None
        return word is not None and not _agrees_with_the_givens(frozenset([word]), target)
    subject = _subject(target)
    words = words_for(subject) if subject else None
    if subject is None or words is None:
        if subject and sides.label is None:
            if _is_another_extremum(heading, subject):
                return True
            if not _is_a_word_for(heading, subject):
                return not _agrees_with_the_givens(heading, target, by_default=False)
        is_a_place = sides.label is not None and not heading.isdisjoint(_EXTREMA)  # the minimum is at x = 3
        return not is_a_place and not _agrees_with_the_givens(heading, target)
    if "\\hat" in core(head_of(subject)).text and not heading.isdisjoint(_ESTIMATES.split()):
        return False
    is_second = not _SECOND.isdisjoint(words.split())
    return not heading <= {*words.split()} or is_second == _SECOND.isdisjoint(heading)


def _is_a_word_for(heading: frozenset[str], subject: Node) -> bool:
    name = name_of(head_of(subject)) or ""
    if "\\hat" in name and not heading.isdisjoint(_ESTIMATES.split()):
        return True
    name = _DRESS.sub("", name)
    words = {word for pattern, row in _NAMES.items() if re.fullmatch(pattern, name) for word in row.split()}
    return all(word in words or (word in _EXTREMA and word[:3] in name) for word in heading)


def _is_another_extremum(heading: frozenset[str], subject: Node) -> bool:
    """The minimum is not λ_max, and may not be the x at which it is reached."""
    name = name_of(subject) or ""
    extrema = {word[:3] for word in heading & {"minimum", "maximum"}}
    written = {each for each in ("min", "max") if each in name}
    return bool(extrema) and (written != extrema if written else core(subject).text == "x")


def are_rivals(ours: Node, theirs: Node) -> bool:
    """Whether two symbols usually stand for different quantities, as μ and Var(X) do."""
    first, second = _WORDS["sd"] if ours.text == "s" else words_for(ours), words_for(theirs)
    return first is not None and second is not None and {*first.split()}.isdisjoint(second.split())


def _agrees_with_the_givens(heading: frozenset[str], target: Target, by_default: bool = True) -> bool:
    """If they fix objects that may have such a quantity, the key must be shown to be that of one of them."""
    if heading <= {*_OPEN.split()} or not heading.isdisjoint(_ESTIMATES.split()) or not target.has_a_subject:
        return by_default
    scope = target.main.scope
    found = next((each for words, each in _FORMULAS.items() if not heading.isdisjoint(words.split())), {})
    formulas = [form.format(*each) for kind in found for each in _objects(kind, scope) for form in found[kind]]
    if formulas:
        return any(guarded(partial(_against_the_key, each, target)).status.passed for each in formulas)
    is_usual = not found.keys().isdisjoint(("variable", "matrix", "function"))
    return by_default and (is_usual or not any(_objects(kind, scope) for kind in _RICH))


def _objects(kind: str, scope: Scope) -> list[tuple[str, ...]]:
    every = [each for found in scope.definitions.values() for each in found]
    if kind == "sequence":
        terms = (each for each in every if each.form == (1, 0) and each.subscripts[0].text in ("n", "k"))
        return [(each.name, each.subscripts[0].text) for each in terms]
    defined = [each for each in every if not each.subscripts]
    if kind == "function":
        return [(each.name, each.parameters[0].text) for each in defined if len(each.parameters) == 1]
    if kind == "curve":
        return [(each.name, "x") for each in defined if not each.parameters and "x" in each.uses]
    if kind in ("matrix", "data"):
        return [(name,) for name, value in _written_out(scope) if is_matrix(value) == (kind == "matrix")]
    random = {name: letter for name, letter in scope.letters.items() if letter.var.random}
    derived: list[tuple[str, ...]] = [
        (each.name,) for each in defined if not each.parameters and not each.uses.isdisjoint(random)
    ]
    means: list[tuple[str, ...]] = [(rf"\bar {letter.var.name}",) for letter in random.values() if letter.family]
    return derived + [(letter.var.name + "_1" * letter.family,) for letter in random.values()] + means


def _written_out(scope: Scope) -> list[tuple[str, Expr]]:
    """The vectors, matrices and finite sets whose members the givens list."""
    listed = (each for found in scope.definitions.values() for each in found if each.form == PLAIN)
    found = [(each.name, read(each.name, scope).formula) for each in listed if each.body.kind in _LISTS]
    equations = (each.args for each in scope.hypotheses if is_op(each, Op.EQ))
    found += [(var.name, var) for var, value in equations if isinstance(var, Var) and is_op(value, Op.ABOVE, Op.BESIDE)]
    return [(name, value) for name, value in found if value.shape != SCALAR or is_op(meaning(value), Op.FINITE)]


def _against_the_key(text: str, target: Target) -> Verdict:
    return decided(pairs_of(text, parse(text, target.main.scope), target)[0])


def asked_for(target: Target) -> Node | None:
    with suppress(NotationError):
        if target.expected.of:
            return bare(parse(target.expected.of, target.main.scope))
    return None


def _subject(target: Target) -> Node | None:
    """What is asked for, the key's left-hand side, or a key that is one operation, as Var(X) is."""
    sides = target.sides
    if asked := asked_for(target):
        return asked
    if sides.is_law or not sides.values:
        return None
    if sides.label or len(sides.values) > 1:
        return sides.label or sides.values[0]
    value = sides.values[0]
    is_call = value.kind == Kind.TERM and len(value.args) == 2 and is_group(value.args[1], "()", "[]")
    return value if is_call and (_symbol(value) in _OPERATORS or _order(value)) else None


def _symbol(subject: Node) -> str:
    return _DRESS.sub("", core(head_of(subject)).text)


def _order(subject: Node) -> int:
    """That of a derivative, or 0. All orders past the first count as 2."""
    head = head_of(subject)
    if not is_differential(subject):
        return sum(each.text == "'" for each in nodes(head))
    powers = [each for each in nodes(head) if each.kind == Kind.SUP and core(each).text in ("d", "∂", "∇")]
    return 2 if powers else 1


def words_for(subject: Node) -> str | None:
    """None if nothing tells what the subject is, as for a plain letter."""
    if order := _order(subject):
        return _DERIVATIVE if order == 1 else " ".join([_DERIVATIVE, *_SECOND])
    symbol, head = _symbol(subject), head_of(subject)
    if head.kind == Kind.SUP and head.args[1].text == "2" and symbol in (r"\sigma", "s", "S"):
        return _WORDS["Var"]
    if symbol == "P":  # of a point or of a half-line, but not of both
        signs = {each.text for each in nodes(subject) if each.kind == Kind.SYMBOL}
        return _WORDS["P"] + " pmf" * (signs == {"="}) + " cdf repartition" * (signs == {"≤"})
    if symbol == "arg":
        symbol += core(subject.args[1]).text if subject.args[1:] else ""
    is_word = core(head).text.startswith(r"\mathrm") and symbol.islower() and len(symbol) > 3
    return _WORDS.get(symbol, f"{symbol} {symbol}e" if is_word else None)
