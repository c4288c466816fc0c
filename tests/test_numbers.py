from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyoxigraph import Store

from sequela.graph.terms import number


@settings(derandomize=True, database=None, deadline=None)
@given(st.floats(-1, 1) | st.floats(allow_nan=False, allow_infinity=False))
@example(0.0012627069456024936)  # 19 places, which Oxigraph does not take for a decimal
def test_every_number_is_one_that_the_store_can_compare(value):
    assert Store().query(f"ASK {{ FILTER (isNumeric({number(value)}) && {number(value)} >= {number(-abs(value))}) }}")
