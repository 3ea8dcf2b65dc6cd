"""Every spelling that is understood, in LaTeX, typed text and Unicode, beside its canonical form."""

import re


def _table(rows: dict[str, str], separator: str | None = None) -> dict[str, str]:
    return {spelling: canonical for canonical, row in rows.items() for spelling in row.split(separator)}


def _set(row: str) -> frozenset[str]:
    return frozenset(row.split())


GREEK = dict(re.findall(
    r"(\w+) (\w)",
    "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ lambda λ "
    "mu μ nu ν xi ξ pi π rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω "
    "Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω ell ℓ",
))  # fmt: skip

LETTERS = (
    {spelling: "\\" + name for name, char in GREEK.items() for spelling in ("\\" + name, char)}
    | _table({
        r"\mu": "µ", r"\Delta": "∆ \\varDelta", r"\Sigma": r"\varSigma", r"\mathbf{1}": r"\ind \one \indic",
        r"\mathbb{R}": r"\R \RR \Reals \reals ℝ", r"\mathbb{N}": r"\N \NN ℕ", r"\mathbb{Z}": r"\Z \ZZ ℤ",
        r"\mathbb{E}": r"\E \EE", r"\mathbb{P}": r"\P \PP \Pr \Prob", r"\mathbb{V}": r"\V \VV",
        r"\mathrm{ker}": r"\ker", r"\mathrm{Im}": r"\Im", r"\mathrm{dim}": r"\dim",
        "d": r"\differentialD", "D": r"\capitalDifferentialD", "e": r"\exponentialE", "i": r"\imaginaryI",
        "j": r"\imaginaryJ",
        r"\complement": r"\complement ∁",
    })
)  # fmt: skip
TYPED_LETTERS = {name: "\\" + name for name in GREEK} | _table({
    r"\lambda": "lam lamda lmbda lambd", r"\varepsilon": "eps", "I": "Id", r"\mathbb{P}": "Pr Prob Proba",
    r"\mathbb{R}": "RR IR", r"\pi": "PI",
})  # fmt: skip
ACRONYMS = _set(
    "SE RSS MSE SSE SSR SST TSS ESS EQM SCR SCE SCT RMSE MAE NLL KL AIC BIC MLE EMV OLS MCO MAP "
    "TP FP TN FN VP VN TPR FPR TNR FNR PPV NPV VPP VPN FDR AUC IQR MSA MSB MSW MSR SSA SSB SSW"
)
SHORT_LABELS = _set("op sp ML MV LS MC init")

SYMBOLS = _table({
    "+": "+ .+", "-": "- − – — ‐ ‑", "±": r"\pm ± +/- \plusmn", "∓": r"\mp ∓ -/+",
    "*": r"* \ast \star \bigstar ∗ ⋆ ★", "·": r"\cdot · ⋅ ∙ • \bullet \cdotp",
    "×": r"\times × ⨯ ✕", "/": r"/ ./ ÷ \div ∕ ⁄ \oslash \slash", "@": "@ %*%", "⊙": r"\odot ⊙ .*", "∘": r"\circ ∘",
    "⊗": r"\otimes ⊗", "^": "^ ˆ ┴", "**": "** .^", "_": r"_ \_ ┬", "'": r"' ′ ’ ‘ ´ \prime", "!": "!",
    "⊤": r"\top \intercal ⊤ ⊺ \transpose", "†": r"\dagger †", "%": r"\% %", "#": r"\# #", ".": ".",
    "=": r"= == \equiv ≡", ":=": r":= =: ≔ ≜ \coloneqq \triangleq \defeq \eqdef \doteq \coloneq",
    "≠": r"\neq \ne ≠ != <> ~= =/=", "<": r"< \lt", ">": r"> \gt",
    "≤": r"\le \leq \leqslant \leqq ≤ ⩽ ≦ <= =<", "≥": r"\ge \geq \geqslant \geqq ≥ ⩾ ≧ >=",
    "≺": r"\prec ≺", "⪯": r"\preceq \preccurlyeq ⪯ ≼", "≻": r"\succ ≻", "⪰": r"\succeq \succcurlyeq ⪰ ≽",
    "∈": r"\in ∈ ∊", "∉": r"\notin ∉", "∋": r"\ni ∋", "⊂": r"\subset \subseteq ⊂ ⊆", "⊃": r"\supset \supseteq ⊃ ⊇",
    "∼": r"\sim ∼ ~ \hookrightarrow \leadsto", "⊥": r"\perp \bot ⊥ ⫫ ⟂ \indep \independent \Perp \upmodels",
    "≈": r"\approx \simeq \cong ≈ ≃ ≅ ≒ \ll \gg \lesssim \gtrsim \asymp", "∝": r"\propto ∝",
    "→": r"\to \rightarrow \longrightarrow → ⟶ -> \downarrow \uparrow \searrow \nearrow",
    "←": r"\leftarrow \gets \longleftarrow ←", "↦": r"\mapsto \longmapsto ↦",
    "⇒": r"\Rightarrow \implies \Longrightarrow ⇒ ⟹ => ==>", "⇐": r"\Leftarrow \impliedby \Longleftarrow ⇐ ⟸",
    "⇔": r"\Leftrightarrow \iff \Longleftrightarrow \leftrightarrow \longleftrightarrow ⇔ ⟺ ↔ <=> <==>",
    "∪": r"\cup ∪", "∩": r"\cap ∩", "∖": r"\setminus \backslash \smallsetminus ∖",
    "and": r"\land ∧ &&", "∧": r"\wedge", "or": r"\lor ∨", "∨": r"\vee", "not": r"\neg \lnot ¬",
    "∀": r"\forall ∀", "∃": r"\exists ∃", ",": ",", ";": ";", ":": r": \colon", "|": r"\mid ∣ \given",
    "…": r"\dots \ldots \cdots \dotsc \dotsb \dotsm \vdots \ddots \hdots … ⋯ ⋮ ⋱ ... ..",
    "∞": r"\infty \infin ∞", "∅": r"\emptyset \varnothing ∅ Ø ⌀", "&": "&", "\\\\": r"\\ \cr \newline", "√": "√",
    **{sign: sign for sign in "∛∜■⒨ⓢ⒱█Ⓒ¦"},
})  # fmt: skip
IDENTICAL = re.compile(r"\\equiv|[≡≢]")  # read as =, but also the sign of a congruence
NEGATED = {"=": "≠", "∈": "∉"}
RELATIONS = _set("= := =! ≠ < ≤ > ≥ ≺ ⪯ ≻ ⪰ ∈ ∉ ∋ ⊂ ⊃ ∼ ∼iid ∼ind ⊥ ≈ ∝ → ← ↦")
ARROWS = _set("⇒ ⇐ ⇔")
SCRIPT_SIGNS = ("^", "_", "**")
SET_SIGNS = _set("∈ ∉ ⊂ ⊃ ∪ ∩ ∖")
APPROXIMATELY = _set(r"\approx \simeq \cong ≈ ≃ ≅ ≒ ~= ~ ∼ \sim \doteq")  # the other spellings of ≈ compare orders
PRODUCTS = _set("* · × / @ ⊙ ∘ ⊗ . ⧵")

OPENING = _table({
    "(": r"( \lparen", "[": r"[ \lbrack", "{": r"\{ \lbrace", "⟨": r"\langle ⟨ 〈", "⟦": r"\llbracket ⟦",
    "⌊": r"\lfloor ⌊", "⌈": r"\lceil ⌈", "tex": "{", "〖": "〖",
})  # fmt: skip
CLOSING = _table({
    ")": r") \rparen", "]": r"] \rbrack", "}": r"\} \rbrace", "⟩": r"\rangle ⟩ 〉", "⟧": r"\rrbracket ⟧",
    "⌋": r"\rfloor ⌋", "⌉": r"\rceil ⌉", "tex": "}", "〗": "〗",
})  # fmt: skip
BARS = _table({"|": r"| \vert \lvert \rvert", "‖": r"\| \Vert \lVert \rVert ‖ ∥ \parallel"})

# An environment is a table with these brackets around it, or only a layout of lines.
ENVIRONMENTS = _table({
    "matrix": "matrix pmatrix bmatrix smallmatrix psmallmatrix bsmallmatrix array", "determinant": "vmatrix",
    "cases": "cases dcases rcases",
    "lines": "aligned align alignat alignedat split eqnarray gather gathered equation multline flalign displaymath",
})  # fmt: skip

BIG = _table({
    "sum": r"\sum ∑ sum Sum somme", "prod": r"\prod ∏ prod product", "lim": r"\lim lim",
    "int": r"\int ∫ int integral \iint ∬ \iiint ∭",
    "max": r"\max max Max", "min": r"\min min Min", "sup": r"\sup sup", "inf": r"\inf inf",
    "argmin": r"\argmin argmin Argmin", "argmax": r"\argmax argmax Argmax", "arg": r"\arg arg Arg",
    "∇": r"\nabla ∇ nabla grad \grad", "∂": r"\partial ∂ partial",
})  # fmt: skip

LAWS = _table({
    "Normal": "Normal normal Gaussian Normale Gauss normale", "Bernoulli": "Bernoulli Bern Ber bernoulli",
    "Binomial": "Binomial Bin Binom Binomiale binomial binomiale", "Student": "Student", "Cauchy": "Cauchy",
    "LogNormal": "LogNormal Lognormal lognormal LogN", "Categorical": "Categorical Cat Multinoulli",
    "Poisson": "Poisson Poi Pois Po poisson", "Geometric": "Geometric Geom Geo geometric Geometrique",
    "Exponential": "Exponential Expo exponential Exponentielle",
    "Uniform": "Uniform Unif Uniforme uniform unif", "GammaLaw": "Gam Ga", "Beta": "Beta", "Laplace": "Laplace Lap",
    "Rademacher": "Rademacher Rad",
})  # fmt: skip
# Each is understood typed, as a command, and inside \operatorname, \mathrm or \text.
WORDS = _table({
    "log": "log ln Log Ln", "log2": "log2", "log10": "log10 LOG10", "log1p": "log1p", "expm1": "expm1",
    "exp": "exp Exp EXP", "sqrt": "sqrt racine rac Sqrt SQRT RACINE", "abs": "abs Abs ABS fabs absolute",
    "sign": "sign sgn signe Sign Sgn signum",
    "sin": "sin Sin SIN", "cos": "cos Cos COS", "tan": "tan Tan TAN tg", "arctan": "arctan atan Arctan arctg",
    "arcsin": "arcsin asin Arcsin", "arccos": "arccos acos Arccos", "atan2": "atan2 arctan2", "csc": "csc cosec",
    "coth": "coth cotanh", "csch": "csch cosech", "arcosh": "arcosh arccosh acosh argch argcosh", "cbrt": "cbrt",
    "arccot": "arccot acot", "arcsec": "arcsec asec", "arccsc": "arccsc acsc", "root": "nthroot",
    "arcoth": "arcoth arccoth acoth argcoth", "exp2": "exp2", "hypot": "hypot", "lgamma": "lgamma gammaln loggamma",
    "logaddexp": "logaddexp",
    "pnorm": "pnorm ndtr normcdf", "qnorm": "qnorm ndtri norminv invNorm", "dnorm": "dnorm normpdf",
    "dbinom": "dbinom", "pbinom": "pbinom", "dpois": "dpois", "ppois": "ppois", "perm": "perm nPr", "among": "parmi",
    "cot": "cot cotan cotg", "sec": "sec", "arsinh": "arsinh arcsinh asinh argsh", "erfinv": "erfinv",
    "sinh": "sinh", "cosh": "cosh", "tanh": "tanh", "artanh": "artanh arctanh atanh argth", "sech": "sech",
    "erf": "erf", "floor": "floor", "ceil": "ceil ceiling", "factorial": "factorial fact FACT",
    "binom": "choose comb nchoosek nCr binom COMBIN combin",
    "pow": "pow power", "square": "square", "maximum": "maximum pmax fmax", "minimum": "minimum pmin fmin",
    "pos": "pos", "relu": "relu ReLU Relu RELU", "sigmoid": "sigmoid expit plogis sigm", "logit": "logit qlogis",
    "softplus": "softplus", "softmax": "softmax Softmax", "logsumexp": "logsumexp LSE lse", "clip": "clip clamp",
    "soft": "soft Soft", "huber": "huber Huber", "prox": "prox Prox", "proj": "proj Proj",
    "tr": "tr Tr trace Trace", "det": "det Det", "logdet": "logdet", "rank": "rank rg rang Rank matrix_rank",
    "diag": "diag Diag", "inv": "inv inverse", "solve": "solve", "pinv": "pinv ginv",
    "eigvals": "eigvals", "svdvals": "svdvals", "expm": "expm", "kron": "kron",
    "transpose": "transpose", "norm": "norm norme Norm",
    "dot": "dot matmul", "inner": "inner vdot", "outer": "outer", "crossprod": "crossprod", "tcrossprod": "tcrossprod",
    "eye": "eye identity", "ones": "ones", "zeros": "zeros", "array": "array", "mean": "mean moyenne",
    "len": "len length", "card": "card Card", "where": "ifelse", "indicator": "indicator ind Ind",
    "sort": "sort sorted", "sortdown": "sortdown", "sortabs": "sortabs", "Hess": "Hess hess",
    "Var": "Var var VAR", "Cov": "Cov cov COV", "Corr": "Corr corr Cor cor", "sd": "sd SD std Std",
}) | LAWS  # fmt: skip
SET_UPRIGHT = {"ch": "cosh", "sh": "sinh", "th": "tanh"}  # French names, which may also be products
UNARY = _set(
    r"log log2 log10 log1p exp expm1 sqrt √ cbrt abs sign sin cos tan arcsin arccos arctan sinh cosh tanh erf floor "
    r"ceil sigmoid logit \Phi pnorm qnorm dnorm"
)  # fmt: skip
SPACED_WORDS = _set("Var Cov Corr exp log sin cos tan sinh cosh tanh arctan max min lim det diag sign rank sqrt")
METHODS_OF_NORM = {"cdf": "pnorm", "ppf": "qnorm", "pdf": "dnorm", "sf": "normal tail"}  # scipy.stats.norm
MODULES = re.compile(r"(?:(?:np|numpy|math|scipy|sp|torch|jnp|la|LA|linalg|special|stats|st)\.)+(?=[a-zA-Z])")

ACCENTS = _table({
    "hat": "hat widehat chapeau \u0302", "bar": "bar overline widebar barre \u0304 \u0305",
    "tilde": "tilde widetilde \u0303", "check": "check", "dot": "dot \u0307", "ddot": "ddot", "breve": "breve",
})  # fmt: skip
FONTS = _table({
    "mathbf": "mathbf boldsymbol bm pmb vec overrightarrow underline bf bold mathbold symbf",
    "mathbb": "mathbb mathds mathbbm Bbb", "mathcal": "mathcal mathscr cal", "mathfrak": "mathfrak",
})  # fmt: skip
UPRIGHT = _set(
    "text textrm textit textbf textsf texttt textnormal textup textsc mbox hbox mathrm mathit mathsf mathtt "
    "operatorname operatornamewithlimits rm sf it"
)  # fmt: skip
COMMANDS = _table({
    "frac": "frac dfrac tfrac cfrac nicefrac sfrac", "sqrt": "sqrt", "binom": "binom dbinom tbinom",
    "overset": "overset stackrel", "underset": "underset", "brace": "underbrace overbrace underbracket",
    "same": "boxed mathop mathrel mathbin mathord ensuremath smash mathclap substack cancel bcancel fbox "
    "mathpunct mathinner displaylines num numprint",
    "norm": "norm", "abs": "abs", "xrightarrow": "xrightarrow", "not": "not", "over": "over", "choose": "choose atop",
})  # fmt: skip

# The width of a space: a wide one separates statements, a medium one ends what a quantifier binds.
SPACES = {
    **dict.fromkeys(["quad", "qquad", "hfill"], 2),
    **dict.fromkeys([";", " ", ":", "\n", "enspace", "space", "thickspace", "medspace", "enskip"], 1),
    **dict.fromkeys([",", "!", ">", "thinspace", "negthinspace"], 0),
}
SIZES = re.compile(r"[bB]igg?[lrm]?|middle")
IGNORED = _set(
    "displaystyle textstyle scriptstyle limits nolimits nonumber notag pause allowbreak relax small "
    "footnotesize scriptsize normalsize large Large tiny hline qed qedhere strut mathstrut ( ) [ ]"
)  # fmt: skip
IGNORED_WITH_ARGUMENT = _set("label tag color textcolor colorbox hspace mspace vspace phantom vphantom hphantom")

KEYWORDS = _table({
    "if": "if,si,when,whenever,lorsque,quand,as,provided that,provided,assuming,as long as,dès que,"
    "à condition que,pourvu que",
    "for": "for,pour", "and": "and,et", "or": "or,ou",
    "otherwise": "otherwise,else,sinon,elsewhere,ailleurs,autrement,o.w.,o/w", "then": "then,alors",
    "∀": "for all,for all real,pour tout réel,for every,for each,for any,forall,pour tout,pour tous,pour toute,"
    "pour toutes,quel que soit",
    "∃": "there exists,there is,exists,il existe", "⇔": "iff,ssi,if and only if,si et seulement si",
    "⇒": "implies,implique", ":": "such that,tel que,tels que,telle que,s.t.,s.t,t.q.,subject to,s.c.,sous contrainte",
    ",": "with,avec,where,où", "∪": "union", "∩": "inter", "∈": "in,dans", "on": "on,sur",
    "∞": "infinity,infty,Inf,oo,infini", "∼": "follows,suit",
}, ",")  # fmt: skip
