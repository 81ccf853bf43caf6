// Runs before each script. It sets up the console, and gives the function that runs the script.
(function (mostConsole) {
    const { stringify } = JSON, evaluate = eval;
    const shown = (value) => {
        try {
            return typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value);
        } catch {
            return "[object]";
        }
    };
    const outcome = { console: "" };
    const log = (...values) => {
        if (outcome.console.length < mostConsole) outcome.console += values.map(shown).join(" ").slice(0, mostConsole) + "\n";
    };
    globalThis.console = { log, info: log, warn: log, error: log, debug: log };
    globalThis.__outcome = outcome;

    const fail = (error) => {
        outcome.error = error === null ? "InternalError: out of memory" : shown(error);
        outcome.stack = String(error?.stack ?? "");
    };
    const finish = (value) => {
        try {
            outcome.value = stringify(value, (_, each) => (typeof each === "bigint" ? String(each) : each)) ?? "null";
        } catch (error) {
            fail(error);
        }
    };
    return function (source, state) {
        globalThis.env = { state: JSON.parse(state) };
        try {
            let value;
            try {
                evaluate("throw null;" + source);  // Only to parse it.
            } catch (error) {
                // With `return` or `await` it is the body of a function. Otherwise its last value counts.
                value = evaluate(error === null ? source : "(async function () {" + source + "\n})()");
            }
            Promise.resolve(value).then((each) => (typeof each === "function" ? each(env) : each)).then(finish, fail);
        } catch (error) {
            fail(error);
        }
    };
})
