import marimo

__generated_with = "0.26.1"
app = marimo.App(app_title="Lesson 1")

with app.setup:
    import marimo as mo

    from bigtheta.checks.continual.notation import NOTATION
    from bigtheta.checks.continual.scaling import thm6
    from bigtheta.checks.transfer.infinite_width import cor12, lem8
    from bigtheta.lessons import page
    from bigtheta.lessons.formulas import tex
    from bigtheta.lessons.topics import fits as topic


@app.cell
def question() -> tuple[mo.ui.radio]:
    guess = page.choice(topic.PREDICTION)
    _text = r"""
    **You have computed a quantity for a range of $T$, and the points lie on a straight line in a log-log plot.
    Have you found its rate?**

    Take a case where the answer is known. A learner meets $T$ regression tasks in turn, and $\lambda^*$ is the
    strength of regularization that serves it best. Lesson 6 explains the model; here $\lambda^*$ is only a number
    that we can compute for any $T$, as precisely as we like.
    """
    page.opening(1, _text, NOTATION)
    return (guess,)


@app.cell
def prediction(guess: mo.ui.radio) -> None:
    page.predict(topic.PREDICTION, guess)


@app.cell
def straight_line_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    straight_line = page.sliders(topic.straight_line)
    _text = rf"""
    ## A logarithm passes for a smaller power

    Theorem 6 of the continual paper gives the true rate:

    $${tex(topic.CLAIMED)}$$

    Over a few decades, $1/\log T$ changes as a small negative power of $T$ would, and the straight line absorbs
    it. **Try it:** move the window, and watch the slope. Then go back to the start. How many decades, or how
    little noise, does it take to pin the logarithm down?
    """
    page.controls(_text, straight_line)
    return (straight_line,)


@app.cell
def straight_line_plot(straight_line: mo.ui.dictionary) -> None:
    page.outcome(topic.straight_line, straight_line)


@app.cell
def truncation_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    truncation = page.sliders(topic.truncation)
    _text = rf"""
    ## A truncated sum invents a rate

    The second trap lies in computing the points. In the transfer paper, the loss after $T$ steps of gradient
    descent is a sum over infinitely many modes $k$, with eigenvalues $k^{{-\alpha}}$ and weights $k^{{-\beta}}$. At
    the learning rate 1, Lemma 8 gives its order, and a Mellin transform its leading term:

    $${tex(topic.TAIL_SUM)}$$

    A program keeps the first $d$ modes. But the loss sits in the modes that are not yet learnt, and those move
    outward as $T$ grows. **Try it:** with $\beta$ near 1, can any $d$ get even the first step right? What happens
    to the shape of the curve once mode $d$ is learnt?
    """
    page.controls(_text, truncation)
    return (truncation,)


@app.cell
def truncation_plot(truncation: mo.ui.dictionary) -> None:
    page.outcome(topic.truncation, truncation)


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
    page.sources(thm6, lem8, cor12)


if __name__ == "__main__":
    app.run()
