//! Sets as bits agree with the VM, at any size and across the borders between domains.

use super::harness::{Session, for_seeds, pick};
use super::probe;
use crate::Engine;
use crate::specialise::NativeCode;

#[test]
fn rules_on_sets_agree_with_the_vm() {
    let (mut all, mut native) = (0, 0);
    for_seeds(60, |rng| {
        let size = pick(rng, &[9, 40, 100, 127, 130, 200, 700]);
        let name = pick(rng, &["k", "k", "k", "k * 1000 - 5", "(k / 9, k % 9)", "\"v{k}\""]);
        let (a, b) = (rng.u32(1..size), rng.u32(2..9));
        let mut line = || {
            let option = pick(
                rng,
                &[
                    "x - {v}",
                    "x - near[v] - {v}",
                    "(x - {v}) | {min(all)}",
                    "x xor near[v]",
                    "x & half",
                    "half - x",
                    "near[v] & x",
                    "near[v] - x",
                    "x xor (all - half)",
                    "{u for u in x if u > v}",
                    "{u for u in all if u not in x}",
                    "x | {names[len(names) - 1]}",
                    "last([x] + components(near, x - {v}))",
                    "fold(near[v], x, fn(rest, u) = rest - {u})",
                    "shrunk(x, 2)",
                ],
            );
            let condition = pick(
                rng,
                &[
                    "true",
                    "near[v] <= x",
                    "not x > half",
                    "x != all",
                    "x - half != {}",
                    "len(x) % 3 > 0",
                    "v in half",
                    "x >= (x & half)",
                ],
            );
            format!(
                "move G({option}, n - 1) if n > 0 for v in [min(x | {{max(all)}}), max(x | {{min(all)}})] if {condition}"
            )
        };
        let script = format!(
            "let names = [{name} for k in 0..{size}]
            let all = set(names[..<{size}])
            let half = set(names[..<{a}])
            let near = {{names[k]: {{names[(k + 1) % {size}], names[k * {b} % {size}]}} for k in 0..{size}}}
            fn shrunk(x, k) = if k == 0 or x == {{}} then x else shrunk(x - {{min(x)}}, k - 1)
            game G(x, n) {{\n{}\n{}\n{}\n}}",
            line(),
            line(),
            line()
        );
        let questions = [pick(rng, &["all", "half", "{names[0]}"]), "all"]
            .map(|start| format!("[(g, grundy(g)) for g in positions(G({start}, 3))]"));
        let [wanted, got] = [NativeCode::Never, NativeCode::AtOnce].map(|code| {
            let (mut session, _) = (Session::new(&script, Some(Engine::Acyclic), code), probe::take());
            questions.each_ref().map(|question| session.text(question))
        });
        assert!(got == wanted, "{script}");
        let runs = probe::take();
        (all, native) = (all + 1, native + u32::from(runs.finished > 4 * runs.bailed));
    });
    assert!(all == 1 || 2 * native > all, "only {native} of {all} ran as native code");
}

#[test]
fn node_kayles_on_a_long_path_is_dawsons_chess() {
    let script = "let near = neighbours([(k, k + 1) for k in 0..<140])
        game G(x) { move sum(G(c) for c in components(near, x - near[v] - {v})) for v in x }";
    let mut session = Session::new(script, Some(Engine::Acyclic), NativeCode::WhenBusy);
    session.expect("[n for n in 141..1 by -1 if grundy(G(set(0..<n))) != grundy(Octal(\"0.137\", n))]", [0; 0]);
}

#[test]
fn loops_that_test_membership_agree_with_the_vm() {
    for_seeds(60, |rng| {
        let size = pick(rng, &[8, 63, 64, 65, 127, 128]);
        let source = pick(rng, &["p + 1..<N", "0..p", "p - 2..p + 2", "0..N + 70", "x", "y", "p..p - 1", "60..<N"]);
        let tests = pick(rng, &["q in x", "q not in x", "q in y if q not in x", "q not in y if q % 3 == 0"]);
        let result = pick(
            rng,
            &[
                "len(ITEMS)",
                "sum(ITEMS)",
                "min([ITEMS] + [9])",
                "len({ITEMS} | y)",
                "mex(ITEMS)",
                "if free == [] then 0 else min(free)",
                "if p + 2 in free then 1 else len(free)",
                "sum(free[1..])",
                "if free != [] then free[0] + last(free) else 2",
            ],
        );
        let result = result.replace("ITEMS", &format!("q for q in {source} if {tests}"));
        let mut set = || {
            format!(
                "{:?}",
                (0..4)
                    .map(|_| size - 1 - rng.u32(0..size) % rng.u32(1..=size))
                    .collect::<std::collections::BTreeSet<_>>()
            )
        };
        let script = format!(
            "let N = {size}
            game G(x, y) {{ move G(x - {{p}}, y xor {{p}}) + Nim(({result}) % 50) for p in x with free = [q for q in {source} if {tests}] }}
            let g = G({}, {})",
            set(),
            set()
        );
        let [wanted, got] = [NativeCode::Never, NativeCode::AtOnce].map(|code| {
            Session::new(&script, Some(Engine::Acyclic), code).text("[grundy(h) for h in [g] + list(options(g))]")
        });
        assert_eq!(got, wanted, "{script}");
    });
}
