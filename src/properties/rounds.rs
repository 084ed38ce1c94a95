//! The rounds engine against the graph engine, on loopy games with one or two coordinates.

use super::harness::{Session, for_seeds, pick};
use crate::Engine;
use crate::specialise::NativeCode;

#[test]
fn outcomes_agree_with_the_graph_engine() {
    let mut outcomes = String::new();
    for_seeds(60, |rng| {
        let size = rng.u32(3..14);
        let mut line = |turn: &str| {
            let (a, b, c) = (rng.u32(1..5), rng.u32(0..4), rng.u32(2..6));
            // Some moves leave the first box, some go below 0, and some go where the rules fail.
            let mut coordinate = |name: &str| {
                pick(
                    rng,
                    &[
                        name.to_owned(),
                        format!("({name} + {a}) % {size}"),
                        format!("(x * {a} + y + {b}) % {size}"),
                        format!("max(-1, {name} - {a})"),
                        format!("min({}, {name} + {b})", size + 9),
                        format!("ring[({name} + 1) % {size}]"),
                    ],
                )
            };
            let (x, y) = (coordinate("x"), coordinate("y"));
            let option = pick(
                rng,
                &[format!("G({x}, {y}, {turn})"), format!("G({x}, {y}, turn)"), format!("G({y}, {x}, {turn})")],
            );
            format!("move if (x + y) % 23 == 22 then 0 else {option} if (x * {a} + y) % {c} != {b} and turn != {turn}")
        };
        let lines = [line("\"a\""), line("\"b\""), line("\"a\""), line("\"b\""), line("\"c\"")].join("\n");
        let guard = pick(rng, &["", "where x != 2 or y > 3", "where 100 / (x + y - 60) != 7"]);
        let script =
            format!("let ring = [k * k % {size} for k in 0..{size}]\ngame G(x, y, turn) {guard} {{\n{lines}\n}}");
        let question =
            format!("[outcome(G(x, y, t)) for x in 0..<{size} if x != 2 for y in 0..<{size} for t in [\"a\", \"b\"]]");
        let [got, wanted] = [(Engine::Rounds, NativeCode::AtOnce), (Engine::Graph, NativeCode::Never)]
            .map(|(engine, code)| Session::new(&script, Some(engine), code).text(&question));
        assert_eq!(got, wanted, "{script}");
        let mut crew = Session::on_threads(&script, Some(Engine::Rounds), NativeCode::AtOnce, rng.usize(2..4));
        assert_eq!(crew.text(&question), wanted, "{script}");
        outcomes += &got;
    });
    assert!(std::env::var("GRUNDY_TEST_SEED").is_ok() || ['N', 'P', 'D'].iter().all(|&it| outcomes.contains(it)));
}

#[test]
fn a_wide_game_needs_no_edges_in_memory() {
    let script = "game Wide(n) { move Wide((n * k + 7) % 20011) for k in 1..3000 if n % 5003 != 0 }";
    let question = "tally(outcome(Wide(n)) for n in 0..<20011)";
    let mut session = Session::new(script, Some(Engine::Rounds), NativeCode::WhenBusy);
    // Each position that can move to one of the four ends wins, and the rest have an option that is no win.
    let wins = "len(n for n in 0..<20011 if n % 5003 != 0 and any((n * k + 7) % 20011 % 5003 == 0 for k in 1..3000))";
    session.expect(&format!("{question}[\"N\"] == {wins}"), true);
}

/// The boxes are large enough for ripples, from samples where the coordinates move apart and else from all open cells.
#[test]
fn long_chains_of_proofs_agree_with_the_graph_engine() {
    for_seeds(12, |rng| {
        let (size, a, b) = (pick(rng, &[97, 101, 127]), rng.u32(2..40), rng.u32(1..9));
        let step = |name: &str| format!("({name} * {a} + {b}) % {size}");
        let options = [
            format!("G({}, y)", step("x")),
            format!("G(y, {})", step("x")),
            format!("G({}, {})", step("x"), step("y")),
            format!("G(y, (x * y + {b}) % {size})"),
            format!("G({}, (y + (if x == 0 then {a} else 0)) % {size})", step("x")),
        ];
        let (usual, rare) = (pick(rng, &options), pick(rng, &options));
        let script = format!(
            "game G(x, y) {{ move {usual} if (x + 2 * y) % {size} != 0 or y % 4 != 0; move {rare} if (x + y) % {b} == 7 }}"
        );
        let question = format!("join([outcome(G(x, y)) for x in 0..<{size} for y in 0..<{size}], \"\")");
        let [got, wanted] = [Engine::Rounds, Engine::Graph]
            .map(|engine| Session::new(&script, Some(engine), NativeCode::AtOnce).text(&question));
        assert!(got == wanted, "{script}");
    });
}
