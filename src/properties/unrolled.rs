//! Unrolled kernels agree with the VM, on boards of fixed shape and on compounds.

use fastrand::Rng;

use super::harness::{Session, for_seeds, pick};
use super::probe;
use crate::Engine;
use crate::specialise::NativeCode;

/// Compares every position and its options, and says whether unrolled kernels listed a fair share of them.
fn compare(script: &str) -> bool {
    let questions = ["grundy(g)", "[(h, grundy(h), outcome(h)) for h in positions(g)]"];
    let mut vm = Session::new(script, Some(Engine::Graph), NativeCode::Never);
    let wanted = questions.map(|question| vm.ask(question).map_err(|failure| failure.kind));
    let (mut native, _) = (Session::new(script, None, NativeCode::AtOnce), (probe::take(), probe::take_unrolled()));
    assert_eq!(questions.map(|question| native.ask(question).map_err(|failure| failure.kind)), wanted);
    4 * probe::take_unrolled().finished > probe::take().finished
}

fn often_unrolled(seeds: u64, write: impl Fn(&mut Rng) -> String) {
    let (mut all, mut unrolled) = (0, 0);
    for_seeds(seeds, |rng| (all, unrolled) = (all + 1, unrolled + u32::from(compare(&write(rng)))));
    assert!(all == 1 || 3 * unrolled > all, "only {unrolled} of {all} were unrolled");
}

/// Fills each `$e` with an item, `$x` with a row, `$b` with a condition and `$i` with an index.
fn fill(rng: &mut Rng, template: &str, items: &[&str], depth: u32) -> String {
    let is_text = items[0].starts_with('"');
    let (head, tail) = template.split_once('$').unwrap_or((template, ""));
    let (plain, nested): (&[&str], &[&str]) = match tail.chars().next() {
        None => return head.to_owned(),
        Some('i') => {
            (&["i", "i", "0", "len(x) - 1", "n % len(x)", "(i + 1) % len(x)"], &["if $b then i else 0", "i + 1"])
        }
        Some('e') => (items, &["x[$i]", "if $b then $e else $e", "first($x)", "max($e, x[i])", "min(x)"]),
        Some('b') => (
            &["true", "x[i] == x[0]", "n % 2 == 0", "x[i] < last(x)"],
            &[
                "x[$i] == $e",
                "x[i] != $e",
                "$e in x",
                "$x == x",
                "x[i..<i + 2] == $x[..1]",
                "count(x, $e) > 1",
                "any(c == $e for c in x[i..])",
            ],
        ),
        _ if is_text => (
            &["x", "reverse(x)", "x[1..] + x[..0]"],
            &[
                "replace_at($x, $i, $e)",
                "x[..<i] + $e + x[i + 1..]",
                "join([if k == i then $e else c for (k, c) in enumerate(x)], \"\")",
                "remove_at($x + $e, $i)",
                "if \"ab\" in $x then x else $x",
                "$e * 2 + x[2..]",
            ],
        ),
        _ => (
            &["x", "reverse(x)", "x[1..] + x[..0]"],
            &[
                "replace_at($x, $i, $e)",
                "x[..<i] + [$e] + x[i + 1..]",
                "[if k < i then c else $e for (k, c) in enumerate(x)]",
                "[min(c, d) for (c, d) in zip(x, $x)]",
                "remove_at($x + [$e], $i)",
                "sort($x)",
                "[max(c, d) for (c, d) in combinations(x, 2)][..<len(x)]",
                "flatten([x[..<i], [$e], x[i + 1..]])",
                "[c for (k, c) in enumerate($x) while k < 3]",
            ],
        ),
    };
    let choice = if depth > 0 && rng.u32(0..4) > 0 { pick(rng, nested) } else { pick(rng, plain) };
    format!("{head}({}){}", fill(rng, choice, items, depth.saturating_sub(1)), fill(rng, &tail[1..], items, depth))
}

#[test]
fn boards() {
    often_unrolled(80, |rng| {
        let kinds: [&[&str]; 6] = [
            &["0", "1"],
            &["0", "1", "2", "5"],
            &["0", "3", "(-1)", "70000"],
            &["true", "false"],
            &["\"a\"", "\"b\""],
            &["\"a\"", "\"b\"", "\".\"", "\"é\""],
        ];
        let (items, length) = (pick(rng, &kinds), rng.usize(3..6));
        let mut row = || {
            let row: Vec<_> = (0..length).map(|_| pick(rng, items)).collect();
            if items[0].starts_with('"') { row.join(" + ") } else { format!("[{}]", row.join(", ")) }
        };
        let (start, other) = (row(), row());
        // The row is one argument, one of two, or one in a list. A turn makes two instances.
        let (head, first, next) = pick(
            rng,
            &[
                ("x, n) {", "START, 3", "$x, n - 1"),
                ("x, y, n) {", "START, OTHER, 3", "y, $x, n - 1"),
                ("b, n) { let x = b[0]", "[START, OTHER], 3", "[b[1], $x], n - 1"),
                ("x, turn, n) {", "START, \"a\", 4", "$x, if turn == \"a\" then \"b\" else \"a\", n - 1"),
            ],
        );
        let mut line = || fill(rng, &format!("move G({next}) if n > 0 for i in 0..<len(x) if $b"), items, 2);
        let first = first.replace("START", &start).replace("OTHER", &other);
        format!("game G({head}\n{}\n{}\n}}\nlet g = G({first})", line(), line())
    });
}

#[test]
fn compounds() {
    often_unrolled(40, |rng| {
        let rule = pick(
            rng,
            &[
                "H(n - k) for k in [1, 3]",
                "H(a) + H(n - 2 - a) for a in 0..n - 2",
                "if k == 2 then 0 else H(n - k) + Nim(k % 2) for k in 1..min(n, 3)",
                "2 * H(n / 3) for _ in 1..min(n, 1)",
                "H(n - k) for k in 1..2 if 6 / (n - 3) < 9",
                "H((n + 1) % 5) if n > 0",
            ],
        );
        let mut sum = || {
            let mut heap = || match rng.u32(0..4) {
                0 => format!("Wythoff({}, {})", rng.u32(0..3), rng.u32(1..3)),
                _ => format!("{}{})", pick(rng, &["H(", "H(", "Nim(", "Subtraction({1, 2}, "]), rng.u32(1..6)),
            };
            [heap(), heap()][..rng.usize(1..3)].join(" + ")
        };
        let (a, b) = (sum(), sum());
        let start = pick(
            rng,
            &[
                format!("WithPass({a} + {b})"),
                format!("Selective({a}, {b})"),
                format!("Conjunctive({a}, {b})"),
                format!("Sequential({a}, {b})"),
                format!("Ordinal({a}, {b})"),
            ],
        );
        format!("game H(n) where n >= 0 {{ move {rule} }}\nlet g = {start}")
    });
}

#[test]
fn records() {
    often_unrolled(40, |rng| {
        let keys = pick(
            rng,
            &[
                ["\"a\"", "\"b\"", "\"c\""],
                ["\"\"", "\"left\"", "\"é\""],
                ["0", "1", "2"],
                ["1", "2", "3"],
                ["0", "2", "3"],
            ],
        );
        // The last two options have keys that depend on the values, which rules out unrolling.
        let mut line = |choices: usize| {
            let option = pick(
                rng,
                &[
                    "m | {k: m[k] - 1}",
                    "m | {k: 0, j: m[k] / 2 + get(m, j, 0) / 2}",
                    "{c: if c == k then v - 1 else v for (c, v) in items(m)}",
                    "{c: min(m[c], m[k] - 1) for c in m}",
                    "{c: m[c] for c in m if c != k}",
                    "{j: 0} | m | {list(m)[m[k] % len(m)]: m[k] - 1, k: 0}",
                    "{c: m[c] - 1 for c in m if m[c] > 1}",
                ][..choices],
            );
            let condition = pick(
                rng,
                &[
                    "true",
                    "j != k",
                    "j in m and m[j] <= m[k]",
                    "len(m) > 1",
                    "m != {k: 1}",
                    "sum(m[c] for c in m) != 4",
                    "m[j] > 0",
                ],
            );
            format!(
                "move G({option}) for (k, j) in cartesian([{0}, {0}]) if get(m, k, 0) > 0 if {condition}",
                format_args!("[{}]", keys.join(", "))
            )
        };
        let lines = [line(5), line(7)].join("\n");
        let start = keys.map(|key| format!("{key}: {}", rng.u32(2..6))).join(", ");
        format!("game G(m) {{\n{lines}\n}}\nlet g = G({{{start}}})")
    });
}
