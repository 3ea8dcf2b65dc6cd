"""What a letter usually stands for. These decide only where no declaration does."""


def _letters(row: str) -> frozenset[str]:
    return frozenset(name if len(name) == 1 else "\\" + name for name in row.split())


INDICES = _letters("i j k l ell")
POSITIONS = _letters("m n p q r s J K N S")  # on an array, these are indices too
COUNTS = _letters("n m k N K")
WHOLE = INDICES | COUNTS | _letters("d I J M T")  # in a sum or a product that is an integer, so are these
SIZES = _letters("a b c h p q r s t B D H L P")  # and these, unless a hypothesis speaks of them
REALS = _letters("x y z alpha beta gamma lambda theta")  # where reals have a meaning too, these may be real
ITERATIONS = _letters("k t n")
SCALARS = _letters("c k n t lambda alpha gamma eta rho sigma tau kappa nu L K N R T")
MATRICES = _letters("A B C D H M P Q S U V W X Sigma Lambda Omega Phi Gamma")
FUNCTIONS = _letters("f g h F G phi varphi psi ell")
ARBITRARY = _letters("f g h u v F G phi")  # undefined, any other function may have a usual meaning
OPERATORS = _letters("B D E L Delta delta")  # before a term of a series, these may shift it or take a difference
SIGNS = _letters("Sigma Pi")  # before a term, these may be a sum or a product
ALGEBRA = _letters("a b c x y z")  # the letters of school algebra
COEFFICIENTS = _letters("a b c k n A C alpha beta lambda eta")  # before several brackets, any other may be a function
CURVES = FUNCTIONS | _letters("H L S Phi Psi Gamma Lambda")  # an equation between these may be about functions
OF_VARIATES = _letters("a b c m n s w alpha beta lambda mu rho sigma theta")  # with a subscript X, these are numbers
CONSTANTS = _letters("a b c d k m n p q r s t alpha lambda mu sigma rho tau")
VARIATES = _letters("X Y Z")
RANDOM = _letters("X Y Z T U V W S N R epsilon varepsilon xi")
OBSERVED = ("y", "x", "z", "u", "e", "w", "v")  # random, in this order, when nothing else under E is
DEVIATIONS = _letters("sigma tau s varsigma")
SPREADS = _letters("s S sigma tau")  # defining the square of one makes it ≥ 0
ROOTS = SPREADS | _letters("R T D Q chi eta omega Delta")  # the square of one may be a name
TOLERANCES = _letters("epsilon varepsilon")
PARAMETERS = _letters("theta beta lambda mu sigma p")
SPECTRA = _letters("lambda sigma kappa rho")  # of a matrix, these name eigenvalues and the like
REGRESSION = _letters("y beta epsilon varepsilon")
WEIGHTS = _letters("beta theta w")
FREQUENCIES = _letters("n f p w N")  # beside these, with the index of the data, a mean may be weighted
NOISE = _letters("epsilon varepsilon e xi")
DISTURBANCES = _letters("e u")  # at the end of a model in random letters, these are its noise
RESIDUALS = _letters("d e r u v w")  # as a term of an equation between random letters, these are no parameters
RESULTS = RESIDUALS | _letters("m s t y z")  # equal to a formula in random letters, these may be its name
UNKNOWNS = _letters("x t")  # in a change of variable, these move
DUMMIES = _letters("x y z t u w beta theta")  # f(x) = … is about every x, whatever else is said of x
POINTS = _letters("a b c l ell xi")  # f(c) = … is about one c, if anything else is said of c
VARIABLES = ("x", r"\beta", "w", r"\theta", "t", "z", "u", r"\alpha", "y")  # what ∇ and ∂ are taken in, in this order
