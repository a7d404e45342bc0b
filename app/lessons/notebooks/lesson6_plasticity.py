import marimo

__generated_with = "0.26.1"
app = marimo.App(app_title="Lesson 6")

with app.setup:
    import marimo as mo

    from bigtheta.checks.continual.notation import NOTATION
    from bigtheta.checks.continual.scaling import thm6
    from bigtheta.checks.continual.sharp import sharp_recipe
    from bigtheta.lessons import page
    from bigtheta.lessons.formulas import tex
    from bigtheta.lessons.topics import plasticity as topic


@app.cell
def question() -> tuple[mo.ui.radio]:
    guess = page.choice(topic.PREDICTION)
    _text = r"""
    **A learner meets $T$ noisy tasks, one after another. How hard should it hold on to what it has?**

    It fits each task with a penalty of strength $l$ on moving its weights. With a weak penalty it is *plastic*:
    it learns at once, and it learns the noise of the last few tasks too. With a strong one it is *stable*: it
    averages the noise away, and may never get to the signal.

    Here all tasks share one teacher of squared length $W$. Each has $\alpha$ samples per dimension, features of
    variance 1, and label noise of variance $v_z$.
    """
    page.opening(6, _text, NOTATION)
    return (guess,)


@app.cell
def prediction(guess: mo.ui.radio) -> None:
    page.predict(topic.PREDICTION, guess)


@app.cell
def balance_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    balance = page.sliders(topic.balance)
    _text = rf"""
    ## Two costs

    Each task keeps a share $a$ of the squared error, and adds a little noise. For large $T$ and near the best
    strength, the series of Lesson 5 turn the risk into

    $$\underbrace{{{tex(topic.UNLEARNT)}}}_{{\text{{signal not learnt}}}} +
    \underbrace{{{tex(topic.NOISE)}}}_{{\text{{noise let in}}}}.$$

    The noise asks for the largest $l$ possible. But with $l$ in proportion to $T$, the exponential would never
    shrink. Giving up only a logarithm makes it a power of $1/T$. That is Theorem 6:

    $$l^* \sim {tex(topic.BEST)}.$$

    **Try it:** add tasks. Which of the two curves moves? At the star, are the two costs equal?
    """
    page.controls(_text, balance)
    return (balance,)


@app.cell
def balance_plot(balance: mo.ui.dictionary) -> None:
    page.outcome(topic.balance, balance)


@app.cell
def recipes_text(guess: mo.ui.radio) -> tuple[mo.ui.dictionary]:
    mo.stop(guess.value is None)
    recipes = page.sliders(topic.recipes)
    _text = r"""
    ## Does the logarithm matter?

    It is tempting to tune on a few tasks, and scale the strength in proportion to $T$. On a log-log plot that is
    hard to tell from the best strength.

    **Try it:** for how long does scaling keep up with the best risk? What do you gain by tuning on more tasks?
    """
    page.controls(_text, recipes)
    return (recipes,)


@app.cell
def recipes_plot(recipes: mo.ui.dictionary) -> None:
    page.outcome(topic.recipes, recipes)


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
    page.sources(thm6, sharp_recipe)


if __name__ == "__main__":
    app.run()
