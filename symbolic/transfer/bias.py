"""The bias coefficient Q_T from the Wick identity (Lemmas 18 and 19)."""

from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.algebra.sums import summed
from bigtheta.symbolic.derivation import Derivation, Given, Named, Step, unnamed
from bigtheta.symbolic.transfer.isserlis import Samples, word
from bigtheta.symbolic.transfer.kernels import SUMS, kernel, kernels
from bigtheta.symbolic.transfer.symbols import M, T, eta, n, x, y

_MEAN = r"\mathbb{{E}}\langle b, D^{{{}}} E D^{{{}}} E D^{{{}}} b\rangle"


@cache
def bias_coefficient() -> Derivation:
    """Q_T = Σ_k λ_k² b_k² `single` + Σ_jk λ_j λ_k b_k² `double`, with x = r_j and y = r_k, for symbolic T."""
    left, middle = sp.symbols("a h", nonnegative=True, integer=True)
    right = M - left - middle

    def over_words(summand: Expr) -> Expr:
        return sp.Sum(summand, (left, 0, M - middle), (middle, 0, M))

    untraced, traced = over_words(y ** (left + middle + right)), over_words(y ** (left + right) * x**middle)
    single, double = sp.factor(summed(untraced)), kernel("B", M, x, y)
    general = _MEAN.format(*"ahc")
    sandwich = Named(r"\Sigma H \Sigma") + Named(r"\mathrm{tr}(\Sigma H) \Sigma")
    j, k = sp.symbols("j k", positive=True, integer=True)
    lam_j, r_j, lam_k, r_k, b_k = (
        Named(f"{tex}_{{{index}}}", sp.Function(name, real=True)(index))
        for name, tex, index in (
            ("l", r"\lambda", j),
            ("r", "r", j),
            ("l", r"\lambda", k),
            ("r", "r", k),
            ("b", "b", k),
        )
    )
    modes = Named("d", 2)

    def over_modes(straight: Expr, closed: Expr) -> Expr:
        return sp.Sum(lam_k**2 * b_k**2 * straight, (k, 1, modes)) + sp.Sum(
            lam_j * lam_k * b_k**2 * closed, (k, 1, modes), (j, 1, modes)
        )

    at, c = {x: r_j, y: r_k}, Named("c", right)
    two = [[unnamed(letter).subs(k, mode) for mode in (1, 2)] for letter in (lam_k, r_k, b_k)]
    outer, inner, target = (sp.diag(*two[0]), sp.diag(*(r**middle for r in two[1])), sp.Matrix(two[2]))
    first, last = (sp.diag(*(r**power for r in two[1])) * target for power in (left, right))
    paired = first.dot((outer * inner * outer + (outer * inner).trace() * outer) * last)
    steps = (
        Given(
            "Words with one E have mean 0, and those with three or more have means of O(1/n²). So the bias is half "
            "the mean of the words with two, in which the other M = 2T − 2 letters are D. That mean defines Q_T.",
            eta**2 * Named("Q_{T}") / n,
            eta**2 * Named(r"\sum_{a+h+c=M}" + f" {general}"),
        ),
        Given(
            "By Wick's theorem, two copies of E around a symmetric H pair in two ways: straight through, or closing H "
            "into a trace. This is Lemma 18.",
            n * Named(r"\mathbb{E}[E H E]"),
            sandwich,
        ),
        _example(),
        Step(
            "Take H = D^h, and write both terms in the eigenbasis of Σ, where D has the eigenvalues r_k = 1 − ηλ_k. "
            "It is proved for d = 2 modes, which have each kind of pair.",
            n * Named(general, paired / n),
            over_modes(r_k**M, r_j**middle * r_k ** (left + c)),
        ),
        Step(
            "Now sum over the words, with y = r_k. Straight through, every word gives the same term.", untraced, single
        ),
        Step(
            "With a trace, the middle letters take their own eigenvalue x = r_j. For i = a + c outer letters there are "
            "i + 1 words, so the sum is B_M.",
            traced,
            Named(r"\mathcal{B}_{M}(x,y)", double),
            via=(SUMS["B"],),
        ),
        Step(
            "Add the two. This is Eq. 44, where d = ∞. It too is proved at d = 2.",
            Named("Q_{T}", over_modes(untraced.xreplace(at), traced.xreplace(at))),
            over_modes(single.xreplace(at), Named(r"\mathcal{B}_{M}(r_{j},r_{k})", SUMS["B"].xreplace(at))),
        ),
    )
    results = {"single": single.subs(M, 2 * T - 2), "double": double.subs(M, 2 * T - 2)}
    setting = (
        "Write A_n = Σ + E and D = I − ηΣ. Twice the loss at width n is ⟨b, (D − ηE)^2T b⟩. Multiplied out, it is a "
        "sum over words of 2T letters D or −ηE, and the word with no E is twice the loss at infinite width."
    )
    return Derivation("Q_T from the Wick identity", steps, results, setting, (kernels,))


def _example() -> Step:
    """Lemma 18 on one word, by a route that does not use it."""
    samples, width = Samples(sp.symbols("lambda_1:3", positive=True), 2), Named("n", 2)
    b, D, Sigma = sp.Matrix(sp.symbols("b_1:3", real=True)), sp.diag(x, y), samples.Sigma
    traced = (Sigma * D**2).trace() * b.dot(Sigma * D**5 * b)
    return Step(
        "As a check, take d = n = 2, multiply one word out in the entries of the samples, and use Gaussian moments.",
        width * Named(_MEAN.format(1, 2, 4), samples.mean(word(b, D, (1, 2, 4), [samples.E] * 2))),
        Named(r"\langle b, \Sigma^{2} D^{7} b\rangle", b.dot(Sigma**2 * D**7 * b))
        + Named(r"\mathrm{tr}(\Sigma D^{2}) \langle b, \Sigma D^{5} b\rangle", traced),
    )
