"""Damaged copies of a sound file, for fuzzing."""

from hypothesis import strategies as st

_INSERTS = st.sampled_from([b"\n", b"\t", b" ", b"/", b"//\n", b"\xff", b"#", b'"', b"-", b".", b"9" * 30, b">"])


@st.composite
def damaged(draw, sound):
    data = sound.encode() if isinstance(sound, str) else sound
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        removed = draw(st.sampled_from([0, 1, 5, 40, len(data)]))
        data = data[:at] + draw(_INSERTS | st.binary(max_size=3)) + data[at + removed :]
    return data
