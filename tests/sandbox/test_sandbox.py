"""Scripts and templates: what they can do, and that none can harm the app."""

import threading

import pytest

from stillroom.core.errors import Cancelled, InvalidInput
from stillroom.sandbox import limits
from stillroom.sandbox.sandbox import Sandbox

STATE = {"n": 3, "order": {"items": [1, 2]}, "text": "{{ n }} a/b"}
GO = threading.Event()


@pytest.fixture
def sandbox():
    yield (made := Sandbox())
    made.close()


def test_a_script_gives_its_value_however_it_is_written(sandbox):
    for code in ("env.state.n * 2", "return env.state.n * 2", "(env) => env.state.n * 2", "return await 6", "6;// end"):
        assert sandbox.run_script(code, STATE, GO).value == 6
    done = sandbox.run_script(
        "console.log('é', {a: [1]}); globalThis.left = 1; return [2n ** 70n, NaN, '\\ud800']", {}, GO
    )
    assert (done.console, done.value) == ('é {"a":[1]}\n', [str(2**70), None, " "])
    outside = "left require process std os fetch XMLHttpRequest setTimeout print Python".split()
    assert sandbox.run_script(f"{outside}.filter((name) => name in globalThis)", {}, GO).value == []
    assert sandbox.run_script("return await import('os')", {}, GO).error


def test_an_error_has_its_line_and_what_was_printed(sandbox):
    for code in ("console.log(1);\n\nmissing();\n4", "console.log(1);\n\nmissing();\nreturn 4"):
        done = sandbox.run_script(code, {}, GO)
        assert (done.failure, done.console) == ("Line 3: ReferenceError: missing is not defined", "1\n")
    assert sandbox.run_script("return 1 +\n* 2", {}, GO).line == 2
    sandbox.check_script("while (true) {} return 1", GO)
    with pytest.raises(InvalidInput, match="Line 2: SyntaxError"):
        sandbox.check_script("let a;\nlet let;", GO)


def test_no_script_can_harm_the_app(sandbox, monkeypatch):
    for code, cause in {
        "const all = []; while (true) all.push(new Array(1e6).fill(1))": "memory",
        "new ArrayBuffer(1e9)": "memory",
        "function f() { f() } f()": "nested too deeply",
        "'x'.repeat(6e6)": "longer than",
        "let a = []; for (let n = 0; n < 50; n++) a = [a]; a": "nested",
        "const a = {}; a.a = a; a": "circular",
        "return new Promise(() => {})": "nothing settles",
    }.items():
        assert cause in sandbox.run_script(code, {}, GO).error, code
    monkeypatch.setattr(limits, "SCRIPT_SECONDS", 0.2)
    for code in (
        "while (true) { try { while (true) {} } catch {} }",
        "(function again() { Promise.resolve().then(again) })()",
        "/(a+)+$/.test('a'.repeat(50) + '!')",
        "while (true) console.log('x'.repeat(1000))",
    ):
        done = sandbox.run_script(code, {}, GO)
        assert ("did not finish" in done.error, len(done.console) <= limits.MAX_CONSOLE) == (True, True), code
    assert sandbox.run_script("1 + 1", {}, GO).value == 2


def test_stop_ends_a_script(sandbox):
    threading.Timer(0.3, (stop := threading.Event()).set).start()
    with pytest.raises(Cancelled):
        sandbox.run_script("while (true) {}", {}, stop)


def test_templates_keep_types_and_never_read_a_value_as_one(sandbox):
    template = {
        "a": "{{ order.items }}",
        "b": ["{{ n }}: {{ order }} {{ text }}", 4],
        "c": "{{ order.items | map('string') }}",
    }
    assert sandbox.render(template, STATE, GO) == {
        "a": [1, 2],
        "b": ['3: {"items": [1, 2]} {{ n }} a/b', 4],
        "c": ["1", "2"],
    }
    assert sandbox.render("http://h/{{ text }}", STATE, GO, as_address=True) == "http://h/%7B%7B%20n%20%7D%7D%20a%2Fb"
    assert sandbox.names_in("{% for x in xs %}{{ x }}{{ y.z }}{% endfor %}", GO) == {"xs", "y"}


def test_no_template_can_harm_the_app(sandbox, monkeypatch):
    for template, cause in {
        "{{ text.__class__.__mro__ }}": "unsafe",
        "{{ lipsum.__globals__ }}": "unsafe",
        "{% include '/etc/hostname' %}": "no loader",
        "{{ missing }}": "'missing' is undefined",
        "{{ 'x' * 10 ** 10 }}": "memory",
        "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}": "without end",
        "{{ " + "(" * 5000 + "1" + ")" * 5000 + " }}": "nested",
        "{% for a in range(99999) %}{{ 'x' * 999 }}{% endfor %}": "longer than",
    }.items():
        with pytest.raises(InvalidInput, match=cause):
            sandbox.render(template, STATE, GO)
    monkeypatch.setattr(limits, "TEMPLATE_SECONDS", 0.2)
    for template in (
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{{ 9 ** 99999999 }}",
    ):
        with pytest.raises(InvalidInput, match="did not finish"):
            sandbox.render(template, STATE, GO)
    assert sandbox.render("{{ n }}", STATE, GO) == 3
