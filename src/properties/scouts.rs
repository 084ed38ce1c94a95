//! Strategies beside each other, against one that works alone.

use std::sync::Arc;

use fastrand::Rng;

use super::harness::{PATIENCE, Session, for_seeds, pick, settings};
use super::probe;
use crate::specialise::NativeCode;
use crate::{Engine, Gauge, Interpreter, Platform};

/// The memory of other tests would send the scouts home.
struct Blind;

impl Gauge for Blind {
    fn resident(&self) -> u64 {
        0
    }

    fn capacity(&self) -> Option<u64> {
        None
    }
}

/// Scouts go out after the first turn. The rules run in the VM, so that the leader is slow.
fn with_scouts(script: &str, threads: usize) -> Session {
    let mut settings = settings(None, PATIENCE);
    (settings.limits.threads, settings.force_vm) = (Some(threads), true);
    let mut interpreter =
        Interpreter::on_platform(settings, Platform { gauge: Arc::new(Blind), ..Platform::default() });
    interpreter.hurry_scouts();
    Session::on(interpreter, format!("scouts, {threads} threads"), script)
}

/// Games that the prover, search and retrograde analysis are quick at, each with a position.
fn game(rng: &mut Rng) -> (String, String) {
    let (a, b, c, size) = (rng.u32(1..4), rng.u32(1..4), rng.u32(2..6), rng.u32(200..300));
    let games = [
        (format!("G(x - {a}, y - 1); move G(x - 1, y - {b}); move G(x - {c}, y)"), (size, size + a)),
        (format!("G(x - k, y) for k in 1..{a}; move G(x, y - k) for k in 1..{c}"), (size, size + b)),
        (format!("G(x - 1, (y * k + x) % 5003) for k in 1..{c} + 6"), (7 + a, b)),
        (format!("G(x - 1, (y * k + x) % 5003) + G(x / 4, k) for k in 1..{c} + 6"), (7 + a, b)),
    ];
    let (rule, (x, y)) = pick(rng, &games);
    (format!("game G(x, y) where x >= 0 and y >= 0 {{ move {rule} }}"), format!("G({x}, {y})"))
}

fn race_on_a_game(rng: &mut Rng) {
    let (script, position) = game(rng);
    let mut alone = Session::new(&script, Some(Engine::Acyclic), NativeCode::WhenBusy);
    let mut racing = with_scouts(&script, rng.usize(2..5));
    // No scout would go out after a `best_move`, so that never comes first.
    let mut questions = ["grundy(@)", "outcome(@)", "winning_moves(@)", "best_move(@)"];
    rng.shuffle(&mut questions[..3]);
    rng.shuffle(&mut questions[1..]);
    if rng.bool() {
        racing.ask_until(&questions[0].replace('@', &position), rng.u64(..300_000));
    }
    for question in questions.map(|question| question.replace('@', &position)) {
        assert_eq!(racing.text(&question), alone.text(&question), "{question}");
    }
}

#[test]
fn a_scout_changes_no_answer_and_no_move() {
    probe::take_scouted();
    // On a busy machine scouts win fewer races, so it may take another round.
    let mut scouted = 0;
    let is_covered = (0..5).any(|_| {
        for_seeds(24, race_on_a_game);
        scouted += probe::take_scouted();
        scouted >= 4
    });
    assert!(is_covered || std::env::var("GRUNDY_TEST_SEED").is_ok(), "{scouted}");
}

/// The leader goes down an endless branch, and the proof is some thousands of positions to the other side.
#[test]
fn a_scout_finds_a_proof_in_an_endless_game() {
    let script = "game G(x) {
        move G(x - 1) if x <= 0
        move G(x + 1) if 0 <= x < 20001
    }";
    let mut racing = with_scouts(script, 3);
    assert_eq!(racing.text("wins(G(0))"), "true");
    assert_eq!(racing.text("best_move(G(0))"), "G(1)");
}

#[test]
fn none_goes_out_in_a_program_that_asks_for_best_moves() {
    let script = "game G(x, y) where x >= 0 { move G(x - 1, (y * k + x) % 5003) for k in 1..10 }
        fn reply(g) = best_move(g)";
    probe::take_scouted();
    with_scouts(script, 3).text("grundy(G(9, 1))");
    assert_eq!(probe::take_scouted(), 0);
}

/// Search would answer long before the leader came to the fault.
#[test]
fn none_goes_out_where_the_rules_may_fail() {
    let rules = |test: &str| {
        format!("game G(x, y) where x >= 0 {{ move G(x - 1, (y * k + x) % 5003) for k in 1..10 if {test} }}")
    };
    probe::take_scouted();
    for test in ["7 / (y + 1) < 9", "isqrt(y) < 99", "[1, 2, 3][y % 4 / 2] > 0", "2 ** (y % 3) > 0"] {
        with_scouts(&rules(test), 3).text("grundy(G(9, 1))");
        assert_eq!(probe::take_scouted(), 0, "{test}");
    }
}

#[test]
fn a_theorem_gives_the_move_that_a_list_does() {
    let rules = [
        "game G(n) { move G(n - k) for k in 1..n if k % 3 != 0 }",
        "game G(n) { move G(n - k) for k in [1, 3, 4] if k <= n and (n % 5 != 0 or k > 1) }",
        "game G(n) { move G(n - k) + G(k - 1) for k in 1..3 if k <= n and n % 2 == 0; move G(n - 2) if n > 1 }",
    ];
    for script in rules {
        let question = "[best_move(G(n)) for n in 8185..8195]";
        let mut proved = Session::new(script, None, NativeCode::WhenBusy);
        proved.text("grundy(G(10**15)); grundy(G(10**15 + 1))");
        assert_eq!(
            proved.text(question),
            Session::new(script, Some(Engine::Graph), NativeCode::WhenBusy).text(question)
        );
    }
}
