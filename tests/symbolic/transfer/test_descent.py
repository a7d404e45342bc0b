import sympy as sp

from bigtheta.symbolic.transfer.descent import Sketch, generic_sketch
from bigtheta.symbolic.transfer.symbols import eta


def test_two_steps_by_hand():
    # The loss is ½[(θ − 1)² + 4(θ − 2)²], whose slope is 5θ − 9.
    sketch = Sketch(sp.diag(1, 2), sp.Matrix([1, 1]), sp.Matrix([1, 2]))
    assert sketch.loss(sp.Matrix([0])) == sp.Rational(17, 2)
    assert sp.expand(sketch.descend(2)[0]) == 18 * eta - 45 * eta**2


def test_a_generic_sketch_has_no_repeated_entry():
    assert len(sp.Tuple(*generic_sketch(3, 2)).free_symbols) == 3 + 6 + 3
