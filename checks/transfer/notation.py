"""The transfer paper's setting, and how a report writes and defines each quantity."""

from bigtheta.checks.notation import Notation

_SETTING = (
    (
        "HiLD workshop, 2026. Linear regression with covariance Σ and target b = Σ^½ β₀ is solved through a random "
        "sketch of width n, which replaces Σ by the covariance A_n of n Gaussian samples. After T steps of gradient "
        "descent at rate η, the losses at width n and at infinite width are",
        r"L_{n,T}(\eta) = \frac{1}{2} \langle b, (I - \eta A_{n})^{2T} b \rangle, \qquad "
        r"L_{\infty,T}(\eta) = \frac{1}{2} \langle b, (I - \eta \Sigma)^{2T} b \rangle",
    ),
    (
        "Their minimisers are η_n,T and η_∞,T, the roots of the scores F = −L′/T. Transfer is fast if c_n = o(a_n), "
        "where",
        r"a_{n} = \lvert L_{n,T}(\eta_{n,T}) - L_{\infty,T}(\eta_{\infty,T}) \rvert, \qquad "
        r"b_{n} = \lvert \eta_{n,T} - \eta_{\infty,T} \rvert, \qquad "
        r"c_{n} = L_{\infty,T}(\eta_{n,T}) - L_{\infty,T}(\eta_{\infty,T})",
    ),
    (
        "Mode k has the eigenvalue λ_k and the weight b_k². When T grows, both follow power laws with α, β > 1. Then "
        "λ_1 = 1, and η = 2 is the edge of stability.",
        r"\lambda_{k} = k^{-\alpha}, \qquad b_{k}^{2} = k^{-\beta}, \qquad \rho = \frac{\beta - 1}{\alpha}, \qquad "
        r"s = \frac{\alpha - 1}{\alpha}",
    ),
    (
        "With D = I − ηΣ, whose eigenvalues are r_k = 1 − ηλ_k, and E_n = A_n − Σ, the power (D − ηE_n)^2T is a sum of "
        "words in two letters. V_q is the sum of ⟨b, word b⟩ over the words with q letters −ηE_n, and W_q is its mean.",
        r"L_{n,T}(\eta) - L_{\infty,T}(\eta) = \frac{1}{2} \sum_{q=1}^{2T} V_{q}",
    ),
)
_ETA, _LOSS = r"\eta_{\infty,<T>}", r"L_{\infty,<T>}"
_GAP = "the size of the gap in the loss that"
_ENTRY = "entry (i, j) in the eigenbasis of Σ, over b_i b_j,"
_SQUARE = r"\mathbb{{E}}[({})^{{2}}]"
_QUANTITIES = {
    "rho": (r"\rho", ""),
    "s": ("s", ""),
    "W": ("W_{<u>}(<m>; <eta>)", "the sum of k^−u (1 − ηk^−α)^m over the modes k ≥ 2"),
    "L": (rf"{_LOSS}(<eta>)", "the loss at infinite width"),
    "L_derivative": (r"L^{(<order>)}_{\infty,<T>}(<eta>)", "a derivative of the loss in η"),
    "eta_opt": (_ETA, "the best rate at infinite width"),
    "eta_enclosed": (r"\eta^{\mathrm{ball}}_{\infty,<T>}", "a rigorous bracket of η_∞,T, by an independent route"),
    "edge_gap": (r"\varepsilon_{<T>}", "2 − η_∞,T, the gap to the stability edge; the paper's α_T is 1 − ε_T"),
    "L_opt": (rf"{_LOSS}({_ETA})", "the tuned loss at infinite width"),
    "kappa": (r"\kappa_{<T>}", "the curvature of the loss at η_∞,T"),
    "Q": ("Q_{<T>}", "the coefficient of the bias at η_∞,T: W_2 = η² Q_T/n"),
    "Q_at": ("Q_{<T>}(<eta>)", "the coefficient of the bias, from the double sum of Eq. 44"),
    "H": ("H_{<T>}", "the Frobenius norm of N_T at η_∞,T: the variance of V_1 is 2H_T²/n"),
    "N": ("(N_{<T>})_{<i>,<j>}", "an entry of N_T = Σ^½ M Σ^½, where V_1 = tr(E_n M)"),
    "sigma_eta": (r"\sigma_{\eta,<T>}", "the standard deviation of √n (η_n,T − η_∞,T) in Theorem 1"),
    "sigma_L": (r"\sigma_{L,<T>}", "the standard deviation of √n times the tuned loss in Theorem 1"),
    "eta_shift": (rf"\eta_{{<n>,<T>}} - {_ETA}", "simulated; its absolute value is b_n"),
    "loss_shift": (rf"L_{{<n>,<T>}}(\eta_{{<n>,<T>}}) - {_LOSS}({_ETA})", "simulated; its absolute value is a_n"),
    "tuned_loss": (r"L_{<n>,<T>}(\eta_{<n>,<T>})", "the tuned loss at width n, simulated"),
    "c_n": ("c_{<n>}", "what η_n,T costs at infinite width, simulated"),
    "c_tilde": (r"\tilde{c}_{<n>}", "what η_∞,T costs at width n, simulated"),
    "gap": (rf"L_{{<n>,<T>}}({_ETA}) - {_LOSS}({_ETA})", "the gap in the loss at the limit's best rate, simulated"),
    "score_gap": (rf"F_{{<n>,<T>}}({_ETA})", "the score at width n where that of the limit is 0, simulated"),
    "largest_score_gap": (
        r"\frac{1}{T} \sup_{\eta} \lvert L^{(<order>)}_{n,T} - L^{(<order>)}_{\infty,T} \rvert",
        "the largest gap in the score (order 1) or in its slope (order 2), simulated",
    ),
    "V_1": ("V_{1}", "the words with one letter E_n, at η_∞,T, simulated"),
    "V_q": ("V_{<q>}", "the sum of the words with q letters E_n"),
    "W_q": ("W_{<q>}", "the mean of V_q, by Wick pairing"),
    "W_2": ("W_{2}", "the mean of V_2 on the power law, by Wick pairing"),
    "sum_of_W_q": (r"W_{\ge 3}", "the sum of W_q over q ≥ 3, at η_∞,T"),
    "decay_of_W_q": (r"p(W_{<q>})", "the p for which W_q is of order n^−p"),
    "decay_of_Var_V_q": (r"p(\mathrm{Var}\,V_{<q>})", "the p for which the variance of V_q is of order n^−p"),
    "Var_V_1": (r"\mathrm{Var}(V_{1})", "by Wick pairing"),
    "Var_V_q": (r"\mathrm{Var}(V_{<q>})", "by Wick pairing"),
    "Var_sum_of_V_q": (r"\mathrm{Var}(V_{\ge 2})", "the variance of the sum of V_q over q ≥ 2, by Wick pairing"),
    "Var_R": (r"\mathrm{Var}(R)", "for R = L_n,T − L_∞,T − V_1/2, in explicit Gaussian coordinates"),
    "loss_gap": (r"L_{n,T}(\eta) - L_{\infty,T}(\eta)", ""),
    "twice_mean_gap": (r"\Delta_{n,T}", "twice the mean of L_n,T − L_∞,T, from the raw moments of A_n"),
    "twice_mean_gap_to_first_order": (r"\Delta^{(1)}_{n,T}", "twice the mean of L_n,T − L_∞,T, to first order in 1/n"),
    "two_modes": (r"[<expr>]_{d=2}", "an expression for any spectrum, with two modes put in"),
    "chain": (r"\langle b, \Sigma^{<k>} D^{<j>} b\rangle", ""),
    "loop": (r"\mathrm{tr}(\Sigma^{<k>} D^{<j>})", ""),
    "single": ("q_{1}(y)", "the derived weight of λ_k² b_k² in Q_T, where y = r_k"),
    "double": ("q_{2}(x,y)", "the derived weight of λ_j λ_k b_k² in Q_T, where x = r_j and y = r_k"),
    "mean_EHE": (r"\mathbb{E}[E_{<n>} H E_{<n>}]", "computed in explicit Gaussian coordinates"),
    "mean_word": (r"\mathbb{E}[W_{i,a}]", "the mean of words with these powers a of D and labels i of the samples"),
    "largest_word": (
        r"\max_{i} \frac{\lvert\mathbb{E}[W_{i,a}]\rvert}{m(i)}",
        "over the labels i of the samples in words with these powers a of D; m(i) is the paper's weight of a labelling",
    ),
    "no_singletons": (r"\sum_{i} m(i)", "over the tuples i of q labels from 1 to n in which no label occurs just once"),
    "theta_T": (r"\theta_{T}", "the iterate after T steps, by running gradient descent on symbols"),
    "u_T": ("u_{T}", "the residual Σ^½ (β₀ − Wθ_T)"),
    "loss_after_descent": (r"L_{n}(\theta_{T})", "the loss, by running gradient descent on symbols"),
    "slope_of_loss": (r"L'_{n,T}(\eta)", "the derivative of the loss in η"),
    "η Σ_k (I − ηWᵀΣW)^k WᵀΣβ₀": (
        r"\eta \sum_{k=0}^{T-1} (I - \eta W^{\top} \Sigma W)^{k} W^{\top} \Sigma \beta_{0}",
        "",
    ),
    "(I − ηA)^T b": (r"(I - \eta A_{n})^{T} b", ""),
    "⟨b, (I − ηA)^2T b⟩": (r"\langle b, (I - \eta A_{n})^{2T} b\rangle", ""),
    "⟨b, A (I − ηA)^(2T−1) b⟩": (r"\langle b, A_{n} (I - \eta A_{n})^{2T-1} b\rangle", ""),
    "mean_square_distance": (r"\mathbb{E}\lVert A_{n} - \Sigma\rVert_{F}^{2}", ""),
    "mean_square_score_gap": (_SQUARE.format(r"F_{n,T} - F_{\infty,T}"), ""),
    "mean_square_slope_gap": (_SQUARE.format(r"F'_{n,T} - F'_{\infty,T}"), ""),
    "mean_square_score_rest": (_SQUARE.format(r"F_{n,T} - F_{\infty,T} - \mathrm{tr}(Q_{F} E_{n})"), ""),
    "mean_square_loss_rest": (_SQUARE.format(r"L_{n,T} - L_{\infty,T} - \mathrm{tr}(Q_{L} E_{n})"), ""),
    "Q_F": ("(Q_{F})_{ij}", f"{_ENTRY} of the operator in Eq. 9"),
    "Q_L": ("(Q_{L})_{ij}", f"{_ENTRY} of the operator in Eq. 10"),
    "derivative_F": (r"(\nabla F)_{ij}", f"{_ENTRY} of the gradient of the score in the covariance"),
    "derivative_L": (r"(\nabla L)_{ij}", f"{_ENTRY} of the gradient of the loss in the covariance"),
    "price_of_missing": (
        r"L_{n,T}(\eta_{n,T} + <delta>) - L_{n,T}(\eta_{n,T})",
        "the price of missing by δ, simulated",
    ),
    "price_of_drift": (r"\Delta_{\mathrm{drift}}", "what η_∞,T costs at the horizon T_M, at infinite width"),
    "transferred_gap": (
        r"\Delta_{\mathrm{transfer}}(<delta>)",
        "the loss at width M, horizon T_M and rate η_n,T + δ, less the tuned loss at infinite width, simulated",
    ),
    "grid_price": (r"\Delta_{\mathrm{grid}}", f"{_GAP} direct tuning owes to the finest grid that the budget buys"),
    "a_n": (r"\Delta_{\mathrm{width}}", f"{_GAP} direct tuning owes to finite width: H_T/√(2n)"),
    "near_transfer": (r"\Delta_{\mathrm{near}}", f"{_GAP} transfer leaves at best if T_M ≤ 2T_n"),
    "far_transfer": (r"\Delta_{\mathrm{far}}", f"{_GAP} the drift alone leaves if T_M ≥ 2T_n"),
    "best_transfer": (r"\Delta_{\mathrm{best}}", f"{_GAP} the best transfer leaves, within a factor of 2"),
    "drift_added": (r"\Delta_{\mathrm{repaired}}", f"{_GAP} transfer leaves once the drift is added to the rate"),
}
_PHRASES = {
    "offset": "r_T",
    r"tuned_over = \(\)": "eta tuned over all rates",
    r"tuned_over = \(1, 2\)": "eta tuned over [1, 2]",
    r"model = power_law": "the whole power law",
    r"truncated\(alpha=([\d/]+), beta=([\d/]+), d=(\d+)\)": r"\3 modes of the power law (\1, \2)",
    r"model = truncated\(d=(\d+)\)": r"\1 modes of the power law",
    r"modes\(eigenvalues=(\(.*?\)), weights=(\(.*?\))\)": r"eigenvalues \1 with weights \2",
    r"half_(alpha|beta)": r"(\1/2)",
    r"Abs\(loss_shift\)": "a_n",
    r"Abs\(eta_shift\)|eta_shift": "b_n",
    r"(transferred|tuned)_(gap|loss)": r"the \1 \2",
}

NOTATION = Notation(
    "Fast Learning Rate Transfer for Gradient Descent in Sketched Linear Regression",
    _SETTING,
    _QUANTITIES,
    letters={r"\mathrm{offset}": ("r_T", "r_{T}")},
    phrases=_PHRASES,
)
quantity, formula = NOTATION.quantity, NOTATION.formula
