import marimo

__generated_with = "0.26.1"
app = marimo.App(app_title="Lesson 7")

with app.setup:
    import marimo as mo

    from bigtheta.checks.continual.notation import NOTATION
    from bigtheta.checks.continual.risk import cor4
    from bigtheta.checks.continual.task_losses import eq25
    from bigtheta.lessons import page
    from bigtheta.lessons.formulas import tex
    from bigtheta.lessons.topics import mistake as topic


@app.cell
def question() -> tuple[mo.ui.radio]:
    guess = page.choice(topic.PREDICTION)
    _text = rf"""
    **One term of this published formula is wrong. Can you find it without reading the proof?**

    A learner starts at zero and fits $T$ tasks in turn, with a penalty $\lambda$ on moving its weights. Each task
    has its own teacher, drawn around a mean of squared length $W$ with total variance $S$, and label noise of
    variance $v_z$. The loss is the squared distance from the final weights to a teacher, averaged over the $T$
    teachers. Corollary 4 of the continual paper says that its mean is

    $${tex(topic.PRINTED)}$$

    Here $a$, $b$ and $c$ are the coefficients of Lesson 5. As $\lambda \to \infty$, $a$ and $b$ tend to 1, $c$
    tends to 0, and $(1 - b)/(1 - a)$ tends to one half.
    """
    page.opening(7, _text, NOTATION)
    return (guess,)


@app.cell
def prediction(guess: mo.ui.radio) -> None:
    page.predict(topic.PREDICTION, guess)


@app.cell
def suspects_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    suspects = page.sliders(topic.suspects)
    _text = r"""
    ## Switch the suspects off

    A learner that cannot move stays at zero, so its loss is the mean squared length of a teacher. Take the same
    limit in the corollary: it does not agree.

    The formula has three parts, in $v_z$, $W$ and $S$. **Try it:** set each of them to zero in turn, until
    formula and simulation agree. Then see how the difference depends on $T$ and on $\lambda$.
    """
    page.controls(_text, suspects)
    return (suspects,)


@app.cell
def suspects_plot(suspects: mo.ui.dictionary) -> None:
    page.outcome(topic.suspects, suspects)


@app.cell
def by_task_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    by_task = page.sliders(topic.by_task)
    _text = r"""
    ## Follow it back into the proof

    An error that falls like $1/T$ in an average of $T$ terms suggests that just one of them is wrong. The proof
    works out the loss on each task, in three cases: the last task (Eq. 23), those in the middle (Eq. 24), and the
    first (Eq. 25).

    **Try it:** which case is wrong? At which strengths would a simulation have missed it?
    """
    page.controls(_text, by_task)
    return (by_task,)


@app.cell
def by_task_plot(by_task: mo.ui.dictionary) -> None:
    page.outcome(topic.by_task, by_task)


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
    page.sources(eq25, cor4)


if __name__ == "__main__":
    app.run()
