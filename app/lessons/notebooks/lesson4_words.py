import marimo

__generated_with = "0.26.1"
app = marimo.App(app_title="Lesson 4")

with app.setup:
    import marimo as mo

    from bigtheta.checks.transfer.bias import lem19
    from bigtheta.checks.transfer.fluctuation import SPREAD, lem29, thm3
    from bigtheta.checks.transfer.notation import NOTATION
    from bigtheta.checks.transfer.word_remainders import BIAS
    from bigtheta.lessons import page
    from bigtheta.lessons.formulas import tex
    from bigtheta.lessons.topics import words as topic


@app.cell
def question() -> tuple[mo.ui.radio]:
    guess = page.choice(topic.PREDICTION)
    _text = r"""
    **Is a narrow model worse than a wide one on average, or only noisier?**

    At width $n$, the covariance $\Sigma$ is replaced by that of $n$ Gaussian samples. Call the difference $E$: it
    has mean zero. With $D = I - \eta\Sigma$ and the target $b$, the loss after $T$ steps is half of
    $\langle b, (D - \eta E)^{2T} b\rangle$. The two matrices do not commute, so the power is a sum of *words*
    such as $DEDDED$. The word without $E$ is the infinitely wide model, and the others are the price of finite
    width.
    """
    page.opening(4, _text, NOTATION)
    return (guess,)


@app.cell
def prediction(guess: mo.ui.radio) -> None:
    page.predict(topic.PREDICTION, guess)


@app.cell
def wick_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    wick = page.sliders(topic.wick)
    _text = r"""
    ## Means come from pairings

    Each $E$ is an average of terms $z z^\top - \Sigma$ over the samples $z$, so it has two Gaussian ends. Wick's
    rule says that a mean of Gaussians is the sum over all ways to pair them, and each pair gives a $\Sigma$.
    Subtracting $\Sigma$ removes the pairings that join a letter to itself.

    What is left is one chain from $b$ to $b$, worth $\mu_k = \langle b, \Sigma^k b\rangle$, and some rings, each
    worth $\tau_k = \operatorname{tr} \Sigma^k$. Every letter brings $1/n$. Letters that are tied together share
    their sample, so each such group gives back one $n$.

    **Try it:** how many groups can 3 letters form, if none may be alone? And 4?
    """
    page.controls(_text, wick)
    return (wick,)


@app.cell
def wick_plot(wick: mo.ui.dictionary) -> None:
    page.outcome(topic.wick, wick)


@app.cell
def bias_and_spread_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    bias_and_spread = page.sliders(topic.bias_and_spread)
    _text = rf"""
    ## One letter fluctuates, and two give the bias

    So the words with one $E$ have mean zero, and carry the fluctuation. Those with two carry the mean. With $H_T$
    for the size of the first kind and $Q_T$ for the pairings of the second, Theorem 3 of the transfer paper gives

    $$\text{{bias}} \approx {tex(BIAS)}, \qquad \text{{standard deviation}} \approx {tex(SPREAD)}.$$

    **Try it:** narrow the model until the histogram no longer straddles zero. Then raise $\alpha$. Which part of
    the diagrams above makes a slowly falling spectrum so costly? At small widths and many steps, longer words
    matter too.
    """
    page.controls(_text, bias_and_spread)
    return (bias_and_spread,)


@app.cell
def bias_and_spread_plot(bias_and_spread: mo.ui.dictionary) -> None:
    page.outcome(topic.bias_and_spread, bias_and_spread)


@app.cell
def boxes(guess: mo.ui.radio) -> tuple[mo.ui.array]:
    mo.stop(guess.value is None)
    answers = page.boxes(topic.EXERCISES)
    return (answers,)


@app.cell
def exercises(answers: mo.ui.array) -> None:
    page.marked(topic.EXERCISES, answers)


@app.cell
def further(guess: mo.ui.radio) -> None:
    mo.stop(guess.value is None)
    page.sources(lem19, lem29, thm3)


if __name__ == "__main__":
    app.run()
