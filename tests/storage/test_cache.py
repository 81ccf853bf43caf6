"""The encrypted cache."""

import os

from stillroom.storage import cache
from stillroom.storage.cache import Cache


def test_the_least_recently_used_value_makes_room(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 300)
    values = Cache(tmp_path, bytes(32))
    for name in (b"a", b"b"):
        values.put(name, name * 100)
    for path in tmp_path.iterdir():
        os.utime(path, (0, 0))
    values.get(b"a")
    values.put(b"c", b"c" * 100)
    assert [values.get(name) for name in (b"a", b"b", b"c")] == [b"a" * 100, None, b"c" * 100]
    assert Cache(tmp_path, b"1" * 32).get(b"a") is None
