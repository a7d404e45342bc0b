import marimo

__generated_with = "0.26.1"
app = marimo.App(app_title="Lesson 2")

with app.setup:
    import marimo as mo

    from bigtheta.checks.transfer.dynamics import lem6
    from bigtheta.checks.transfer.infinite_width import cor12, lem11
    from bigtheta.checks.transfer.notation import NOTATION
    from bigtheta.lessons import page
    from bigtheta.lessons.formulas import tex
    from bigtheta.lessons.topics import edge as topic
    from bigtheta.symbolic.transfer.symbols import rho


@app.cell
def question() -> tuple[mo.ui.radio]:
    guess = page.choice(topic.PREDICTION)
    _text = rf"""
    **How large should the learning rate be, if the data has a few strong directions and endlessly many weak
    ones?**

    Gradient descent on a quadratic loss treats each eigenvector of the covariance, each *mode*, on its own. One
    step at the rate $\eta$ multiplies the error of a mode with eigenvalue $\lambda$ by

    $${tex(topic.KEPT)}.$$

    Mode $k$ has the eigenvalue $k^{{-\alpha}}$ and starts with the loss $k^{{-\beta}}/2$. One rate must serve them
    all.
    """
    page.opening(2, _text, NOTATION)
    return (guess,)


@app.cell
def prediction(guess: mo.ui.radio) -> None:
    page.predict(topic.PREDICTION, guess)


@app.cell
def modes_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    modes = page.sliders(topic.modes)
    _text = r"""
    ## The top mode against all the others

    A weak mode moves in proportion to $\eta$, so all of those want a larger rate. Only the strongest modes
    overshoot, and an overshoot is harmless while it shrinks from step to step.

    **Try it:** raise $\eta$ from 1 and watch the first dot on the left. Then take more steps. Where does the star
    go?
    """
    page.controls(_text, modes)
    return (modes,)


@app.cell
def modes_plot(modes: mo.ui.dictionary) -> None:
    page.outcome(topic.modes, modes)


@app.cell
def approach_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    approach = page.sliders(topic.approach)
    _text = rf"""
    ## How near to the edge?

    The best rate stops where the top mode's error begins to cost as much as the weak modes gain. With
    $\rho = {tex(rho)}$, the loss there falls like a power of $T$:

    $${tex(cor12.statement[0])}$$

    The dashed lines are leading terms from a formal derivation, constants included. **Try it:** which of the two
    slopes depends on $\alpha$ and $\beta$? Is the left line quite straight?
    """
    page.controls(_text, approach)
    return (approach,)


@app.cell
def approach_plot(approach: mo.ui.dictionary) -> None:
    page.outcome(topic.approach, approach)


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
    page.sources(lem6, lem11, cor12)


if __name__ == "__main__":
    app.run()
