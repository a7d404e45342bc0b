import marimo

__generated_with = "0.26.1"
app = marimo.App(app_title="Lesson 3")

with app.setup:
    import marimo as mo

    from bigtheta.checks.transfer.fixed_rates import thm1_rates, thm1_unconditional
    from bigtheta.checks.transfer.notation import NOTATION
    from bigtheta.lessons import page
    from bigtheta.lessons.formulas import tex
    from bigtheta.lessons.topics import transfer as topic


@app.cell
def question() -> tuple[mo.ui.radio]:
    guess = page.choice(topic.PREDICTION)
    _text = r"""
    **You tune the learning rate on a narrow model, and use it on a very wide one. How much do you lose?**

    A model of width $n$ sees the problem through a random sketch, so its loss curve is a noisy copy of the
    infinitely wide model's. Three gaps measure the noise:

    - $a_n$, between the two tuned losses;
    - $b_n$, between the two tuned learning rates;
    - $c_n$, the extra loss of the wide model when it trains at the narrow model's rate.

    Transfer is called *fast* if $c_n$ vanishes faster than $a_n$: the narrow model finds the rate long before it
    gets the loss right.
    """
    page.opening(3, _text, NOTATION)
    return (guess,)


@app.cell
def prediction(guess: mo.ui.radio) -> None:
    page.predict(topic.PREDICTION, guess)


@app.cell
def sketches_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    sketches = page.sliders(topic.sketches)
    _text = r"""
    ## A minimum is flat

    Each thin curve is one random sketch. Its dot misses the star sideways by $b_n$, and up or down by $a_n$. To
    read off $c_n$, go from the dot straight up or down to the thick curve, and compare with the star. Near a
    minimum that curve is a parabola, so a small error in the rate costs only its square.

    **Try it:** widen the model until the histogram is normal. Then take more steps. Why does it need more width
    now?
    """
    page.controls(_text, sketches)
    return (sketches,)


@app.cell
def sketches_plot(sketches: mo.ui.dictionary) -> None:
    page.outcome(topic.sketches, sketches)


@app.cell
def gaps_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    gaps = page.sliders(topic.gaps)
    _text = rf"""
    ## Three gaps, two slopes

    At a fixed number of steps, Theorem 1 of the transfer paper makes the errors of the tuned loss and of the
    tuned rate normal, with variances $\sigma_{{L,T}}^2/n$ and $\sigma_{{\eta,T}}^2/n$. So the limit laws of the first
    two gaps have the means

    $${tex(topic.MEAN_A)} \qquad \text{{and}} \qquad {tex(topic.MEAN_B)}.$$

    The third is an exercise. **Try it:** does anything here change the slopes of the dashed lines, or only their
    heights?
    """
    page.controls(_text, gaps)
    return (gaps,)


@app.cell
def gaps_plot(gaps: mo.ui.dictionary) -> None:
    page.outcome(topic.gaps, gaps)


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
    page.sources(thm1_rates, thm1_unconditional)


if __name__ == "__main__":
    app.run()
