import marimo

__generated_with = "0.26.1"
app = marimo.App(app_title="Lesson 5")

with app.setup:
    import marimo as mo

    from bigtheta.checks.continual.laurent import lemD_18
    from bigtheta.checks.continual.notation import NOTATION
    from bigtheta.checks.continual.resolvent import eq4
    from bigtheta.checks.continual.risk import thm3
    from bigtheta.lessons import page
    from bigtheta.lessons.topics import resolvent as topic


@app.cell
def question() -> tuple[mo.ui.radio]:
    guess = page.choice(topic.PREDICTION)
    _text = r"""
    **One task has random features in hundreds of dimensions. Why do three numbers describe all that it does to a
    learner?**

    The learner fits $n = \alpha d$ samples in $d$ dimensions, and pays a penalty of strength $l$ for moving its
    weights. That multiplies its error by a matrix $P$. Along an eigenvector of $X^\top X/d$ with eigenvalue
    $\mu$, $P$ is $l/(\mu + l)$. We take features of variance $v_x = 1$. Three averages matter:

    - $b$, the mean of $P$: the share of the *mean* error that is left;
    - $a$, the mean of $P^2$: the share of the *squared* error that is left;
    - $c$: the squared error that each unit of label noise adds.
    """
    page.opening(5, _text, NOTATION)
    return (guess,)


@app.cell
def prediction(guess: mo.ui.radio) -> None:
    page.predict(topic.PREDICTION, guess)


@app.cell
def spectrum_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    spectrum = page.sliders(topic.spectrum)
    _text = rf"""
    ## The spectrum is not random

    As $d$ grows, the histogram of the eigenvalues settles on the Marchenko-Pastur law, and any average over them
    settles too. The law's equation becomes a quadratic for $b$, whose root is

    $${topic.closed_form("b")}, \qquad {topic.closed_form("D")}.$$

    The other two follow by differentiating in $l$. Even the dashed density comes from $b$: it is the jump of $b$
    across negative $l$.

    **Try it:** how small a $d$ is near enough to the limit? Then take $\alpha$ to 1. Which eigenvalues make $c$
    blow up at small $l$?
    """
    page.controls(_text, spectrum)
    return (spectrum,)


@app.cell
def spectrum_plot(spectrum: mo.ui.dictionary) -> None:
    page.outcome(topic.spectrum, spectrum)


@app.cell
def laurent_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    laurent = page.sliders(topic.laurent)
    _text = rf"""
    ## Strong regularization

    Long sequences of tasks need a large $l$, and there the roots give way to series:

    $${topic.expanded("a", 2)}$$

    $${topic.expanded("b", 2)}$$

    **Try it:** raise the order. Where does the series get better, and where worse? Expand $l/(\mu + l)$ in powers
    of $1/l$ to see why.
    """
    page.controls(_text, laurent)
    return (laurent,)


@app.cell
def laurent_plot(laurent: mo.ui.dictionary) -> None:
    page.outcome(topic.laurent, laurent)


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
    page.sources(eq4, thm3, lemD_18)


if __name__ == "__main__":
    app.run()
