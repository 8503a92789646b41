from hypothesis import given
from hypothesis import strategies as st

from dewline.observations import packing
from dewline_edge.event import MAX_TIME, Line

moments = st.integers(0, MAX_TIME)


@given(st.lists(st.binary()))
def test_a_files_lines_come_back_byte_for_byte(lines):
    assert packing.unpack_file(packing.pack_file(lines)) == lines


@given(st.lists(st.tuples(moments, moments, st.booleans(), st.binary()), min_size=1))
def test_live_lines_come_back_with_their_stamps(stamped):
    lines = [Line(n, *rest) for n, rest in enumerate(stamped, 7)]
    assert packing.unpack_live(packing.pack_live(lines), 7) == lines
