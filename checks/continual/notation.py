"""The continual paper's setting, and how a report writes and defines each quantity."""

from bigtheta.checks.notation import Notation
from bigtheta.symbolic.continual.symbols import ell, lam, vx

_SETTING = (
    (
        "Karpel, Moroshko, Levinstein, Meir, Soudry and Evron, arXiv 2601.13844. A learner meets T regression tasks in "
        "turn. Task t has n samples in d dimensions, with α = n/d. Its features X_t have i.i.d. entries of variance "
        "v_x, and its labels y_t come from a teacher w_t* with noise z_t of variance v_z. Scheme 1 fits each task "
        "while it stays near the last iterate, with strength λ:",
        r"w_{t} = \mathrm{argmin}_{w} \lVert X_{t} w - y_{t} \rVert^{2} + \lambda d \lVert w - w_{t-1} \rVert^{2}",
    ),
    (
        "The risk is the mean squared distance to the teachers seen. Teachers that are i.i.d. have a mean w* and a "
        "covariance Σ, and we write W = ‖w*‖² and S = tr Σ.",
        r"\mathbb{E}[G_{T}] = \frac{1}{T} \sum_{i=1}^{T} \mathbb{E}\lVert w_{T} - w_{i}^{*} \rVert^{2}",
    ),
    (
        "Each task multiplies the error by a random contraction P. As n and d grow, P enters only through three "
        "numbers a, b and c, which depend on α and on the scaled strength l = λ/v_x.",
        r"P = \lambda d (X^{\top} X + \lambda d I)^{-1}, \qquad \mathbb{E}[P] = b I, \qquad \mathbb{E}[P^{2}] = a I",
    ),
)
_RISK = r"\mathbb{E}[G_{<T>}]"
_ERROR = "the mean test error at the last horizon"
_MNIST = {
    f"{name}_{pixels}": (rf"\lambda^{{{mark}}}_{{\mathrm{{{short}}}}}(<n>,<T>)", f"{meaning}, on {pixels} pixels")
    for pixels, short in (("standardised", "std"), ("whitened", "wh"))
    for name, mark, meaning in (
        ("lambda_low", "-", "the simulated λ* for n samples and T tasks, less four standard errors"),
        ("lambda_high", "+", "the simulated λ* for n samples and T tasks, plus four standard errors"),
        ("theorem6", r"\mathrm{thm}", "Theorem 6's λ* for n samples and T tasks"),
    )
}
_QUANTITIES = _MNIST | {
    "a": ("a", "the share of the squared error that a task keeps, from E[P²]"),
    "b": ("b", "the share of the mean error that a task keeps, from E[P]"),
    "c": ("c", "the squared error that a task adds, for each unit of label noise"),
    "D": ("D", "the root of (l + 1 + α)² − 4α, the discriminant of the equation for b"),
    "G": (_RISK, "the risk under i.i.d. teachers, derived from Theorem 3"),
    "risk": ("R_{<T>}", "the same risk as E[G_T], computed numerically"),
    "excess_risk": (r"R^{\mathrm{ex}}_{<T>}", "the risk less S(1 − 1/T), which no λ can remove"),
    "G_limit": (r"G_{\infty}", "the limit of E[G_T] as T → ∞"),
    "distance": (r"r_{\infty}", "the limit of E‖w_T − w*‖² as T → ∞"),
    "dG_dT": (r"\partial_{T} \mathbb{E}[G_{<T>}]", "the derivative of the risk in T, at fixed λ"),
    "leading_coefficient": ("g_{0}", "the first nonzero coefficient of the risk's slope in l, expanded at l = ∞"),
    "W_stationary": (r"W_{\mathrm{stationary}}", "the signal W for which λ is a stationary point of the risk"),
    "lambda_opt": (r"\lambda^{*}(<T>)", "the strength that minimises the risk"),
    "lambda_enclosed": (r"\lambda^{*}_{\mathrm{ball}}(<T>)", "a rigorous bracket of λ*, by an independent route"),
    "L": (r"\mathbb{E}[\mathcal{L}_{<i>}(w_{<T>})]", "E‖w_T − w_i*‖², the loss on task i, under i.i.d. teachers"),
    "L_limit": (r"\mathcal{L}_{\infty}", "the limit of the loss on a fixed task as T → ∞"),
    "L_unrolled": (r"\mathbb{E}\lVert w_{<t>} - w^{*}_{<i>}\rVert^{2}", "the loss on task i, by unrolling Scheme 1"),
    "G_unrolled": (_RISK, "the risk for any teachers, by unrolling Scheme 1"),
    "G_from_zero": (_RISK, "Theorem 3's risk from a start at zero"),
    "G_iid": (_RISK, "the risk under i.i.d. teachers, derived from Theorem 3"),
    "G_skewed": (r"\mathbb{E}[G^{\mathrm{skew}}_{<T>}]", "the risk under independent teachers with different laws"),
    **dict.fromkeys(
        ("G_simulated", "G_in_figure"),
        (r"G^{\mathrm{sim}}_{<T>}", "the loss of one simulated run of Scheme 1, in d dimensions"),
    ),
    "G_simulated_on_path": (r"G^{\mathrm{sim}}_{T}", "the loss of one simulated run of Scheme 1, in d dimensions"),
    "G_on_path": (r"\mathbb{E}[G_{T}]", "Theorem 3's risk for teachers on one line, at the positions in the path"),
    "w(T)": ("w^{*}_{<T>}", "a teacher, as its position on a line; w_0* is the starting point"),
    "w(i)": ("w^{*}_{<i>}", "a teacher, as its position on a line"),
    "argmin": ("w_{t}", "the minimiser of Scheme 1's objective, found from the objective alone"),
    "error": ("w_{t} - <w_i>", "the iterate after the tasks shown, less a teacher"),
    "test_error": (r"\mathbb{E}\lVert X e - z\rVert^{2}", "the squared error on n fresh samples"),
    "uQu": (r"u^{\top} Q(z) u", "for a unit vector u and the resolvent Q of XᵀX/(n v_x)"),
    "h": ("h(<x>)", "g(1/x), for a function g that is analytic at 0"),
    "P_slope": ("P'_{<k>}(1/<x>)", "the derivative of the Taylor polynomial of g"),
    "normal_moment": (r"m^{\mathrm{normal}}_{<k>}", "moment k of the standard normal law"),
    "uniform_moment": (r"m^{\mathrm{unif}}_{<k>}", "moment k of the uniform law on [−√3, √3]"),
    "E_SS": (r"\mathbb{E}[S_{t:k}^{\top} S_{t:j}]", "where S_{t:k} = P_t ⋯ P_k, and each X is one of the designs"),
    "product_of_means": (
        r"\begin{cases} \mathbb{E}[P^{2}]^{t-k+1} \mathbb{E}[P]^{k-j} & k > j \\ "
        r"\mathbb{E}[P]^{j-k} \mathbb{E}[P^{2}]^{t-j+1} & k \le j \end{cases}",
        "",
    ),
    "best_error": (r"e(\lambda^{*})", f"{_ERROR}, at the best strength"),
    "error_at_least_lambda": (r"e(\lambda_{\min})", f"{_ERROR}, at the least strength tried"),
    "error_at_greatest_lambda": (r"e(\lambda_{\max})", f"{_ERROR}, at the greatest strength tried"),
    "best_error_at_first_T": (r"e_{\mathrm{first}}(\lambda^{*})", "the least mean test error at the first horizon"),
    "slope": ("p", "the fitted slope of log λ* against log T"),
    "slope_lower_95": ("p_{-}", "the lower end of the 95% interval for the slope of log λ* against log T"),
    "slope_upper_95": ("p_{+}", "the upper end of that interval"),
}

NOTATION = Notation(
    "Optimal L2 Regularization in High-dimensional Continual Linear Regression",
    _SETTING,
    _QUANTITIES,
    implied={ell: lam / vx},
    letters={"l": ("λ\N{COMBINING TILDE}", r"\tilde{\lambda}")},
    phrases={r"\[\[\w+_11[^=;()]*?\]\]": "any"},
)
quantity, formula = NOTATION.quantity, NOTATION.formula
