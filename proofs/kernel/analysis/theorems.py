"""The textbook theorems that the rules of analysis cite."""

from proofs.language import Text

LIMITS = Text("algebra of limits and comparative growth", "opérations sur les limites et croissances comparées")
TAYLOR = Text("Taylor's formula", "formule de Taylor")
STIRLING = Text("Stirling's formula", "formule de Stirling")
CONTINUITY = Text("continuity of the usual functions", "continuité des fonctions usuelles")
FUNDAMENTAL = Text("fundamental theorem of calculus", "théorème fondamental de l'analyse")
GAUSS = Text("the Gaussian integral", "intégrale de Gauss")
EULER = Text("Euler's Gamma and Beta integrals", "intégrales eulériennes Gamma et Bêta")
INTEGRAL_ORDER = Text("linearity and monotonicity of the integral", "linéarité et croissance de l'intégrale")
TELESCOPING = Text("telescoping sums", "sommes télescopiques")
EXPONENTIAL = Text("the exponential series", "série exponentielle")
LOGARITHMIC = Text("the logarithmic series", "série logarithmique")
RIEMANN = Text("Riemann's series, and Euler's value of ζ(2)", "séries de Riemann, et valeur de ζ(2)")
BINOMIAL = Text("the binomial theorem", "formule du binôme")
LINEARITY = Text(
    "linearity of expectation (the moments involved are taken to be finite)",
    "linéarité de l'espérance (les moments en jeu sont supposés finis)",
)
MONOTONICITY = Text("monotonicity of expectation", "croissance de l'espérance")
CAUCHY_SCHWARZ = Text("Cauchy–Schwarz inequality for expectations", "inégalité de Cauchy–Schwarz pour l'espérance")
INDEPENDENCE = Text(
    "expectation of a product of independent variables", "espérance d'un produit de variables indépendantes"
)
TRANSFER = Text("law of the unconscious statistician", "théorème de transfert")
FUBINI = Text("Fubini's theorem", "théorème de Fubini")
STEIN = Text("Stein's identity for Gaussian moments", "identité de Stein pour les moments gaussiens")
GAUSSIAN_IMAGE = Text(
    "an affine image of a Gaussian vector is Gaussian", "l'image affine d'un vecteur gaussien est gaussienne"
)
STATISTICS = Text(
    "laws of the sum and of the extremes of a sample", "lois de la somme et des extrêmes d'un échantillon"
)
LAPLACE = Text("a law is determined by its Laplace transform", "la transformée de Laplace caractérise la loi")
CONDITIONING = Text("properties of conditional expectation", "propriétés de l'espérance conditionnelle")
TOWER = Text("law of total expectation", "formule de l'espérance totale")

THEOREMS = tuple(value for value in list(globals().values()) if isinstance(value, Text))
