"""Formulas as LaTeX that can be handed out, and that reads back to the same formula."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from proofs.budget import spend
from proofs.formula.operators import LAWS, Binder, Op
from proofs.formula.printer_pieces import Level, Piece, enclosed, script, tidy
from proofs.formula.rewrite import substitute
from proofs.formula.tree import FALSE, SCALAR, TRUE, Apply, Bind, Call, Expr, Named, Num, Sort, Var

_FUNCTIONS = {
    Op.LOG: r"\log", Op.SIN: r"\sin", Op.COS: r"\cos", Op.ARCTAN: r"\arctan", Op.MAX: r"\max", Op.MIN: r"\min",
    Op.DET: r"\det", Op.EIG_MIN: r"\lambda_{\min}", Op.EIG_MAX: r"\lambda_{\max}", Op.NORMAL: r"\mathcal{N}",
    Op.UNIFORM: r"\mathcal{U}", Op.EXPONENTIAL: r"\mathcal{E}", Op.GAMMA: r"\Gamma",
} | {
    op: rf"\operatorname{{{word}}}"
    for op, word in {
        Op.SIGN: "sign", Op.ERF: "erf", Op.TRACE: "tr", Op.RANK: "rank", Op.DIAG: "diag", Op.DIAGONAL: "diag",
        Op.SORTED: "sort", Op.SORTED_DOWN: "sortdown", Op.SORTED_ABS: "sortabs", Op.BERNOULLI: "Bernoulli",
        Op.BINOMIAL: "Binomial", Op.POISSON: "Poisson", Op.GEOMETRIC: "Geometric", Op.BETA: "Beta",
        Op.LAPLACE: "Laplace",
    }.items()
}  # fmt: skip
_RELATIONS = {
    Op.EQ: "=", Op.NE: r"\neq", Op.LT: "<", Op.LE: r"\leq", Op.GT: ">", Op.GE: r"\geq", Op.SUCC: r"\succ",
    Op.SUCCEQ: r"\succeq", Op.IN: r"\in", Op.SUBSET: r"\subseteq", Op.FOLLOWS: r"\sim",
}  # fmt: skip
_INFIX = {
    Op.AND: (r"\text{ and }", Level.AND), Op.OR: (r"\text{ or }", Level.OR), Op.IMPLIES: (r"\implies", Level.ARROW),
    Op.IFF: (r"\iff", Level.ARROW), Op.UNION: (r"\cup", Level.UNION), Op.INTERSECTION: (r"\cap", Level.UNION),
    Op.DIFFERENCE: (r"\setminus", Level.UNION), Op.HADAMARD: (r"\odot", Level.HADAMARD),
}  # fmt: skip
_BRACKETS = {Op.ABS: ("|", "|"), Op.CARD: ("|", "|"), Op.FLOOR: (r"\lfloor ", r" \rfloor"), Op.FINITE: (r"\{", r"\}")}
_CONSTANTS = {Op.PI: r"\pi", Op.INFINITY: r"\infty", Op.INTEGERS: r"\mathbb{Z}"}
_OPERATORS = {
    Binder.SUM: r"\sum", Binder.PRODUCT: r"\prod", Binder.MAXIMUM: r"\max", Binder.MINIMUM: r"\min",
    Binder.SUPREMUM: r"\sup", Binder.INFIMUM: r"\inf", Binder.ARGMAX: r"\operatorname*{argmax}",
    Binder.ARGMIN: r"\operatorname*{argmin}",
}  # fmt: skip
_CALLABLE = re.compile(r"(?:[fghFGEPV]|\\(?:sigma|phi|varphi|psi|ell|Phi|Gamma))$")


def latex(expr: Expr) -> str:
    return _piece(expr).text


def _at(expr: Expr, level: Level) -> str:
    """The formula, in brackets if it binds less tightly than `level`."""
    piece = _piece(expr)
    return piece.text if piece.level >= level else enclosed(piece.text)


def _list(args: Sequence[Expr]) -> str:
    return ", ".join(map(latex, args))


def _piece(expr: Expr) -> Piece:
    spend(5)
    match expr:
        case Num(value):
            return _number(value)
        case Var(name):
            return _letter(name)
        case Named(template, args):
            return _filled(template, args)
        case Call(name, args):
            count = name.count("#")
            return Piece(_filled(name, args[:count]).text + (enclosed(_list(args[count:])) if args[count:] else ""))
        case Bind():
            return _BINDERS.get(expr.binder, _operator)(expr)
        case Apply(op, args):
            return _applied(expr, op, args)
    raise TypeError(expr)


def _number(value: Fraction) -> Piece:
    if value < 0:
        return Piece("-" + _number(-value).text, Level.SIGNED)
    places = next((k for k in range(20) if 10**k % value.denominator == 0), None)
    if places == 0:
        return Piece(str(value))
    if places and value.denominator > 20 and value.denominator % 5 == 0:
        whole, rest = divmod(int(value * 10**places), 10**places)
        return Piece(f"{whole}.{rest:0{places}}")
    return Piece(rf"\frac{{{value.numerator}}}{{{value.denominator}}}", Level.FRACTION)


def _letter(name: str) -> Piece:
    return Piece(tidy(name), Level.POWER if re.search(r"\^\{.*\}$|'$", name) else Level.ATOM)


def _filled(template: str, args: Sequence[Expr]) -> Piece:
    if not args:
        return _letter(template)
    if not all(isinstance(arg, Var) and len(arg.name) == 1 for arg in args[:2]):
        template = template.replace("#1#2", "#1,#2")
    text = re.sub(r"#(\d+)", lambda slot: _slot(template, slot, args[int(slot[1]) - 1]), template)
    sized = (
        re.fullmatch(r"([^()]*)\((.*)\)(_[+-])?", text) if template.count("(") == 1 and "_{(" not in template else None
    )
    if (
        sized
        and "(" not in template.partition("(")[0]
        and text.startswith(sized[1])
        and sized[1].count("{") == sized[1].count("}")
    ):
        text = sized[1] + enclosed(sized[2]) + (sized[3] or "")
    return Piece(tidy(text), Level.POWER if re.search(r"\^\{[^{}]*\}$", template) else Level.ATOM)


def _slot(template: str, slot: re.Match[str], arg: Expr) -> str:
    return _at(arg, Level.ATOM) if template[slot.end() : slot.end() + 1] in ("^", "_") else latex(arg)


def _applied(expr: Apply, op: Op, args: tuple[Expr, ...]) -> Piece:
    if op in _CONSTANTS:
        return Piece(_CONSTANTS[op])
    if op == Op.LOG and isinstance(args[0], Num) and _piece(args[0]).level == Level.ATOM:
        return Piece(rf"\log {latex(args[0])}", Level.PRODUCT, "-")
    if op in _FUNCTIONS:
        return Piece(
            _FUNCTIONS[op] + enclosed(_list(args)),
            Level.FRACTION if op in (Op.LOG, Op.DET, Op.TRACE, *LAWS) else Level.ATOM,
        )
    if op in _RELATIONS:
        left, right = (_at(_lone(arg, args), Level.UNION) for arg in args)
        return Piece(f"{left} {_RELATIONS[op]} {right}", Level.RELATION)
    if expr in (TRUE, FALSE):
        return Piece("0 = 0" if expr == TRUE else r"0 \neq 0", Level.RELATION)
    if op == Op.AND and (chain := _chain(args)):
        return Piece(chain, Level.RELATION)
    if op in _INFIX:
        symbol, level = _INFIX[op]
        tighter = Level.FRACTION if op == Op.HADAMARD else Level(level + 1)
        return Piece(f" {symbol} ".join(_at(arg, tighter) for arg in args), level)
    if op in _BRACKETS:
        content = _list(args)
        nested = op != Op.FINITE and "|" in content
        return Piece(enclosed(content, *_BRACKETS[op], tall=nested) if args else r"\emptyset")
    return _SPECIAL[op](expr)


def _lone(side: Expr, sides: Sequence[Expr]) -> Expr:
    """`argmin f = v` is written without braces around v."""
    minimiser = any(isinstance(each, Bind) and each.binder in (Binder.ARGMIN, Binder.ARGMAX) for each in sides)
    return (
        side.args[0] if minimiser and isinstance(side, Apply) and side.op == Op.FINITE and len(side.args) == 1 else side
    )


def _chain(links: Sequence[Expr]) -> str | None:
    relations = [link for link in links if isinstance(link, Apply) and link.op in _RELATIONS]
    if len(relations) < len(links) or any(
        a.args[1] != b.args[0] for a, b in zip(relations, relations[1:], strict=False)
    ):
        return None
    sides = [relations[0].args[0], *(link.args[1] for link in relations)]
    first, *others = (_at(_lone(side, sides), Level.UNION) for side in sides)
    return first + "".join(f" {_RELATIONS[link.op]} {side}" for link, side in zip(relations, others, strict=True))


def _sum(expr: Apply) -> Piece:
    if len(expr.args) < 2:
        return _piece(expr.args[0]) if expr.args else Piece("0")
    text = ""
    for at, term in enumerate(expr.args):
        piece = _piece(term)
        later = {var.name for each in expr.args[at + 1 :] for var in each.free}
        swallows = at + 1 < len(expr.args) and (piece.open == "*" or piece.open in later)
        written = enclosed(piece.text) if piece.level < Level.SIGNED or swallows else piece.text
        text += written if not at else f" - {written[1:]}" if written[0] == "-" else f" + {written}"
    return Piece(text, Level.SUM)


def _negation(expr: Apply) -> Piece:
    piece = _piece(expr.args[0])
    return (
        Piece("-" + enclosed(piece.text), Level.SIGNED)
        if piece.level <= Level.SIGNED
        else Piece("-" + piece.text, Level.SIGNED, piece.open)
    )


def _factors(expr: Expr, arrays: bool) -> list[Expr]:
    """The factors in order. Among arrays, a 1×1 product of arrays stays whole."""
    if not (isinstance(expr, Apply) and expr.op == Op.MUL):
        return [expr]
    if arrays and expr.shape == SCALAR and expr.args[0].shape != SCALAR:
        return [expr]
    return [each for arg in expr.args for each in _factors(arg, arrays)]


def _product(expr: Apply) -> Piece:
    factors = [each for arg in expr.args for each in _factors(arg, expr.shape != SCALAR)]
    text, level, piece = "", Level.PRODUCT, Piece("")
    for at, factor in enumerate(factors):
        piece, last = _piece(factor), at == len(factors) - 1
        if not last and re.fullmatch(r"\\log [0-9.]+", piece.text):
            piece = Piece(rf"\log({piece.text[5:]})")
        leading = not at and piece.level == Level.SIGNED and not piece.open
        whole = piece.level > Level.PRODUCT or (last and piece.level == Level.PRODUCT and piece.open) or leading
        piece = piece if whole else Piece(enclosed(piece.text))
        level = Level.SIGNED if leading else level
        bracket = piece.text.startswith(("(", r"\left("))
        if not at:
            text = piece.text
        elif (
            piece.text[0].isdigit()
            or (bracket and _CALLABLE.search(text))
            or (text[-1].isdigit() and isinstance(factor, Num))
        ):
            text += r" \cdot " + piece.text
        else:
            text += (
                r" \, " if piece.text.startswith("|") and text.endswith("|") else "" if bracket else " "
            ) + piece.text
    return Piece(text, level, piece.open)


def _base(expr: Expr) -> str:
    return _at(expr, Level.ATOM)


def _power(base: Expr, exponent: str) -> Piece:
    return Piece(_base(base) + script("^", exponent), Level.POWER)


def _transpose(expr: Apply) -> Piece:
    piece = _piece(expr.args[0])
    gradient = piece.level == Level.FRACTION and piece.text.startswith(r"\nabla")
    return Piece(piece.text + r"^\top", Level.FRACTION) if gradient else _power(expr.args[0], r"\top")


def _inline(expr: Expr) -> str:
    """A small fraction in an exponent is written with a slash."""
    match expr:
        case Num(value) if value.denominator > 1 and value > 0:
            return str(value)
        case Apply(Op.DIV, (top, bottom)) if _piece(top).level >= Level.SIGNED and not _piece(top).open:
            return f"{latex(top)}/{_at(bottom, Level.POWER)}"
        case Apply(Op.NEG, (Num() | Apply(Op.DIV) as inner,)):
            return "-" + _inline(inner) if not _inline(inner).startswith("-") else latex(expr)
    return latex(expr)


def _exponential(expr: Apply) -> Piece:
    exponent = _inline(expr.args[0])
    long = len(exponent) > 45 or any(word in exponent for word in (r"\sum", r"\frac", r"\begin", "e^"))
    shadowed = any(var.name == "e" for var in expr.free) or exponent in ("T", r"\top")
    if long or shadowed or expr.shape != SCALAR:
        return Piece(r"\exp" + enclosed(latex(expr.args[0])))
    return Piece("e" + script("^", exponent), Level.POWER)


def _subscripted(array: Expr, index: str) -> Piece:
    piece = _piece(array)
    if (
        isinstance(array, Var | Named)
        and "_" not in (name := piece.text.replace(r"_\bullet", ""))
        and not array.children[1:]
    ):
        return Piece(name + script("_", index), piece.level)
    called = isinstance(array, Named) and piece.text.endswith(")")
    return Piece((piece.text if called else enclosed(piece.text)) + script("_", index))


def _is_family(array: Expr) -> bool:
    return isinstance(array, Var) and re.sub(r"\\(?:hat|bar|tilde|mathbf|boldsymbol)|_.*", "", array.name).islower()


def _entry(expr: Apply) -> Piece:
    array, *at = expr.args
    if len(at) == 2 and _is_family(array):
        return _subscripted(Apply(Op.COLUMN, (array, at[1])), latex(at[0]))
    glued = all(isinstance(each, Var) and len(each.name) == 1 for each in at)
    return _subscripted(array, ("" if glued else ",").join(map(latex, at)))


def _columns(expr: Apply) -> Piece:
    array, chosen = expr.args
    if isinstance(array, Apply) and array.op == Op.IDENTITY and chosen.sort == Sort.VALUE:
        return Piece("e" + script("_", latex(chosen)))
    plain = (
        _is_family(array)
        or chosen.sort == Sort.SET
        or (isinstance(array, Var) and (array.random or latex(chosen) != "i"))
    )
    return _subscripted(array, latex(chosen) if plain else rf"\cdot,{latex(chosen)}")


def _rows(expr: Apply) -> Piece:
    array, chosen = expr.args
    return _subscripted(array, latex(chosen) + ("" if array.shape.cols == 1 else r",\cdot"))


def _norm(expr: Apply) -> Piece:
    content = latex(expr.args[0])
    order = r"\mathrm{op}" if expr.op == Op.SPECTRAL_NORM else latex(expr.args[1])
    order = "F" if order == "2" and 1 not in expr.args[0].shape else order
    return Piece(enclosed(content, r"\|", r"\|", tall="|" in content) + script("_", order))


def _unit(expr: Apply) -> Piece:
    sizes = [latex(arg) for at, arg in enumerate(expr.args) if not at or arg != Num(Fraction(1))]
    known = not any("_{" in each and "," in each for each in sizes)
    return Piece(
        ("I" if expr.op == Op.IDENTITY else r"\mathbf{1}") + (script("_", r" \times ".join(sizes)) if known else "")
    )


def _blocks(expr: Apply) -> Piece:
    rows = expr.args if expr.op == Op.ABOVE else (expr,)
    cells = [row.args if isinstance(row, Apply) and row.op == Op.BESIDE else (row,) for row in rows]
    return Piece(r"\begin{pmatrix} " + r" \\ ".join(" & ".join(map(latex, row)) for row in cells) + r" \end{pmatrix}")


def _cases(expr: Apply) -> Piece:
    rows = [
        latex(value) + (r" & \text{otherwise}" if test == TRUE else r" & \text{if } " + _at(test, Level.OR))
        for test, value in zip(expr.args[::2], expr.args[1::2], strict=True)
    ]
    return Piece(r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", Level.PRODUCT, "-")


def _not(expr: Apply) -> Piece:
    match expr.args[0]:
        case Apply(Op.IN, (member, members)):
            return Piece(rf"{_at(member, Level.UNION)} \notin {_at(members, Level.UNION)}", Level.RELATION)
        case Var() as event:
            return _power(event, "c")
    return Piece(r"\neg" + enclosed(latex(expr.args[0])), Level.RELATION)


def _sizes(rows: Expr, cols: Expr) -> str:
    sizes = [rows] if cols == Num(Fraction(1)) else [rows, cols]
    return (
        ""
        if sizes == [Num(Fraction(1))]
        else script("^", r" \times ".join(_at(each, Level.PRODUCT if sizes[1:] else Level.SUM) for each in sizes))
    )


def _range(expr: Apply) -> Piece:
    low, high = map(latex, expr.args)
    if high == r"\infty" and low in ("0", "1"):
        return Piece(r"\mathbb{N}") if low == "0" else Piece(r"\mathbb{N}^*", Level.POWER)
    return Piece(rf"\{{{low}, \dots, {high}\}}")


def _interval(expr: Apply) -> Piece:
    low, high, closed_low, closed_high = expr.args
    return Piece(enclosed(_list([low, high]), "[" if closed_low == TRUE else "(", "]" if closed_high == TRUE else ")"))


def _expectation(expr: Apply) -> Piece:
    value, *given = expr.args
    condition = r" \mid " + _list(given) if given else ""
    if isinstance(value, Apply) and value.op == Op.INDICATOR:
        return Piece(r"\mathbb{P}" + enclosed(latex(value.args[0]) + condition))
    return Piece(r"\mathbb{E}" + enclosed(latex(value) + condition, "[", "]"))


def _independence(expr: Apply) -> Piece:
    if expr.op == Op.INDEPENDENT and len(expr.args) == 2:
        return Piece(r" \perp\!\!\!\perp ".join(_at(arg, Level.SUM) for arg in expr.args), Level.RELATION)
    return Piece(_list(expr.args) + (r" \text{ iid}" if expr.op == Op.IID else r" \text{ independent}"), Level.ARROW)


def _the(expr: Apply) -> Piece:
    piece = _piece(expr.args[0])
    return piece if isinstance(expr.args[0], Bind | Named) else Piece(r"\operatorname{the}" + enclosed(piece.text))


_SPECIAL: dict[Op, Callable[[Apply], Piece]] = {
    Op.ADD: _sum,
    Op.NEG: _negation,
    Op.MUL: _product,
    Op.DIV: lambda e: Piece(rf"\frac{{{latex(e.args[0])}}}{{{latex(e.args[1])}}}", Level.FRACTION),
    Op.POW: lambda e: _power(e.args[0], _inline(e.args[1])),
    Op.MATRIX_POWER: lambda e: _power(e.args[0], _inline(e.args[1])),
    Op.TRANSPOSE: _transpose,
    Op.INVERSE: lambda e: _power(e.args[0], "-1"),
    Op.SQRT: lambda e: Piece(rf"\sqrt{{{latex(e.args[0])}}}", Level.FRACTION),
    Op.EXP: _exponential,
    Op.FACTORIAL: lambda e: Piece(_base(e.args[0]) + "!", Level.POWER),
    Op.NORM: _norm,
    Op.SPECTRAL_NORM: _norm,
    Op.IDENTITY: _unit,
    Op.ONES: _unit,
    Op.ZEROS: lambda e: Piece("0"),
    Op.ENTRY: _entry,
    Op.ROW: lambda e: _subscripted(e.args[0], latex(e.args[1]) + r",\cdot"),
    Op.ROWS: _rows,
    Op.COLUMN: _columns,
    Op.COLUMNS: _columns,
    Op.BESIDE: _blocks,
    Op.ABOVE: _blocks,
    Op.CASES: _cases,
    Op.INDICATOR: lambda e: Piece(
        r"\mathbf{1}" + script("_", latex(e.args[0]) if isinstance(e.args[0], Var) else rf"\{{{latex(e.args[0])}\}}")
    ),
    Op.NOT: _not,
    Op.REALS: lambda e: Piece(r"\mathbb{R}" + _sizes(*e.args)),
    Op.CUBE: lambda e: Piece(_base(e.args[0]) + _sizes(*e.args[1:]), Level.POWER),
    Op.RANGE: _range,
    Op.INTERVAL: _interval,
    Op.THE: _the,
    Op.AT: lambda e: _piece(e.args[0]),
    Op.TOWARDS: lambda e: _piece(e.args[0]),
    Op.EXPECT: _expectation,
    Op.INDEPENDENT: _independence,
    Op.IID: _independence,
}


# Binders


def _conditions(expr: Bind, separator: str = ", ") -> str:
    member = rf"{latex(expr.var)} \in {_at(expr.domain, Level.UNION)}"
    return member if expr.where == TRUE else member + separator + _at(expr.where, Level.OR)


def _operand(head: str, body: Expr, reach: str, brackets: tuple[str, str] = ("(", ")")) -> Piece:
    piece = _piece(body)
    text = piece.text if piece.level >= Level.PRODUCT else enclosed(piece.text, *brackets)
    return Piece(f"{head} {text}", Level.PRODUCT, "*" if piece.open == "*" else reach)


def _operator(expr: Bind) -> Piece:
    var, counted = latex(expr.var), expr.binder in (Binder.SUM, Binder.PRODUCT)
    if expr.body == expr.var and expr.where != TRUE and expr.binder in (Binder.MAXIMUM, Binder.MINIMUM):
        return Piece(_OPERATORS[expr.binder] + _set(expr).text, Level.FRACTION)
    match expr.domain, expr.where:
        case Apply(Op.RANGE, (low, high)), where if counted and where == TRUE:
            bounds = script("_", f"{var}={latex(low)}") + script("^", latex(high))
        case Apply(Op.RANGE, (Num(1), _)), Apply(Op.NE, (index, Var())) if (
            counted and index == expr.var and _runs_along(expr)
        ):
            bounds = script("_", latex(expr.where))
        case Apply(Op.RANGE, (low, high)), where if where == TRUE and latex(high) != r"\infty":
            bounds = script("_", rf"{latex(low)} \leq {var} \leq {latex(high)}")
        case _:
            bounds = script("_", _conditions(expr))
    minimiser = expr.binder in (Binder.ARGMIN, Binder.ARGMAX)
    return _operand(
        _OPERATORS[expr.binder] + bounds,
        expr.body,
        "*" if minimiser else expr.var.name,
        ("(", ")") if counted else (r"\{", r"\}"),
    )


def _runs_along(expr: Bind) -> bool:
    """Whether the body shows how far the index runs, so that its range can go unwritten."""
    last, stack = expr.domain.children[1], [expr.body]
    while stack:
        node = stack.pop()
        if isinstance(node, Apply) and node.op == Op.ENTRY and node.args[1:] == (expr.var,):
            return last in node.args[0].shape
        stack.extend(node.children)
    return False


def _set(expr: Bind) -> Piece:
    if expr.body == expr.var and expr.where != TRUE:
        return Piece(enclosed(_conditions(expr, " : "), r"\{", r"\}"))
    return Piece(enclosed(f"{latex(expr.body)} : {_conditions(expr)}", r"\{", r"\}"))


def _stack(expr: Bind) -> Piece:
    bounds = rf"1 \leq {latex(expr.var)} \leq {latex(expr.domain.children[1])}"
    return Piece(enclosed(latex(expr.body)) + script("_", bounds), Level.POWER)


def _quantifier(expr: Bind) -> Piece:
    body, symbol = expr.body, r"\forall" if expr.binder == Binder.FORALL else r"\exists"
    if expr.where.children[:1] == (expr.var,) and expr.var.shape == SCALAR and latex(expr.domain) == r"\mathbb{R}":
        return Piece(rf"{symbol} {latex(expr.where)},\ {latex(body)}", Level.QUANTIFIED)
    if expr.where != TRUE:
        body = Apply(Op.IMPLIES if expr.binder == Binder.FORALL else Op.AND, (expr.where, body), sort=Sort.TRUTH)
    return Piece(rf"{symbol} {latex(expr.var)} \in {_at(expr.domain, Level.UNION)},\ {latex(body)}", Level.QUANTIFIED)


def _convexity(expr: Bind) -> Piece:
    word = "convex" if expr.binder == Binder.CONVEX else "strictly convex"
    domain = latex(expr.domain) if expr.where == TRUE else enclosed(_conditions(expr, " : "), r"\{", r"\}")
    return Piece(
        rf"{latex(expr.var)} \mapsto {_at(expr.body, Level.SUM)} \text{{ is {word} on }} {domain}", Level.ARROW
    )


def _integral(expr: Bind) -> Piece:
    match expr.domain:
        case Apply(Op.INTERVAL, (low, high, _, _)):
            bounds = script("_", latex(low)) + script("^", latex(high))
        case domain:
            bounds = script("_", latex(domain))
    body = expr.body if expr.where == TRUE else Apply(Op.MUL, (Apply(Op.INDICATOR, (expr.where,)), expr.body))
    piece = _piece(body)
    text = (
        enclosed(piece.text)
        if piece.level < Level.PRODUCT or (piece.open and not piece.text.startswith(r"\int"))
        else piece.text
    )
    return Piece(rf"\int{bounds} {text} \, \mathrm{{d}}{latex(expr.var)}", Level.PRODUCT, "-")


def _limit(expr: Bind) -> Piece:
    point, side = expr.domain.children
    sign = (
        "" if side == Num(Fraction(0)) or r"\infty" in latex(point) else "^-" if latex(side).startswith("-") else "^+"
    )
    target = _base(point) + sign if sign else latex(point)
    return _operand(r"\lim" + script("_", rf"{latex(expr.var)} \to {target}"), expr.body, expr.var.name)


def _derivative(expr: Bind) -> Piece:
    var, (point, *entry), body = expr.var, expr.domain.children, expr.body
    moved = [latex(Apply(Op.ENTRY, (var, *entry)) if entry else var)]
    while (
        isinstance(body, Bind)
        and (body.binder, body.var, body.domain.children[0]) == (Binder.DERIVATIVE, var, var)
        and expr.binder == body.binder
        and len(moved) < 2
    ):
        inner = body.domain.children[1:]
        if bool(inner) != bool(entry):
            break
        moved, body = [*moved, latex(Apply(Op.ENTRY, (var, *inner)) if inner else var)], body.body
    order = "^2" if moved[1:] else ""
    function = (
        isinstance(body, Named | Call)
        and body.args[-1:] == (var,)
        and latex(body).endswith(enclosed(latex(var)))
        and not any(var in arg.free for arg in body.args[:-1])
    )
    measure = isinstance(body, Apply) and body.op in (Op.ABS, Op.NORM) and body.args[0] == var
    if measure and expr.binder == Binder.SUBDIFFERENTIAL and not entry and not point.free:
        holed = substitute(body, {var: Var(r"\cdot", shape=var.shape)})
        return Piece(rf"\partial {latex(holed)}{enclosed(latex(point))}", Level.FRACTION)
    if not entry and (function or (measure and expr.binder == Binder.SUBDIFFERENTIAL)):
        return _of_function(
            expr, _piece(substitute(body, {var: point})).text, latex(body)[: -len(enclosed(latex(var)))], len(moved)
        )
    if expr.binder == Binder.SUBDIFFERENTIAL:
        head = r"\partial" + script("_", moved[0])
    elif var.shape != SCALAR and not entry and body.shape == SCALAR:
        head = rf"\nabla{order}" + script("_", moved[0])
    else:
        below = (
            rf"\partial {moved[0]}^2"
            if moved[1:] == moved[:1] and "^" not in moved[0]
            else r" \, ".join(rf"\partial {each}" for each in moved)
        )
        head = rf"\frac{{\partial{order}}}{{{below}}}"
    text = f"{head} {_at(body, Level.POWER)}"
    if latex(point) == latex(var):
        return Piece(text, Level.PRODUCT, "-")
    return Piece(rf"\left. {text} \right|" + script("_", f"{latex(var)} = {latex(point)}"), Level.PRODUCT, "-")


def _of_function(expr: Bind, value: str, name: str, order: int) -> Piece:
    if expr.binder == Binder.SUBDIFFERENTIAL:
        return Piece(
            rf"\partial {value}",
            Level.FRACTION if value.endswith(")") else Level.PRODUCT,
            "" if value.endswith(")") else "-",
        )
    if expr.var.shape == SCALAR:
        return Piece(name + "'" * order + value[len(name) :])
    return Piece((r"\nabla^2 " if order == 2 else r"\nabla ") + value, Level.FRACTION)


_BINDERS: dict[Binder, Callable[[Bind], Piece]] = {
    Binder.SET: _set,
    Binder.STACK: _stack,
    Binder.FORALL: _quantifier,
    Binder.EXISTS: _quantifier,
    Binder.CONVEX: _convexity,
    Binder.STRICTLY_CONVEX: _convexity,
    Binder.INTEGRAL: _integral,
    Binder.LIMIT: _limit,
    Binder.DERIVATIVE: _derivative,
    Binder.SUBDIFFERENTIAL: _derivative,
}
