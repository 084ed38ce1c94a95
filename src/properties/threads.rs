//! Several threads against one, on games that take many shifts.

use fastrand::Rng;

use super::harness::{Session, for_seeds, pick};
use super::probe;
use crate::Engine;
use crate::specialise::NativeCode;

/// Keys that pack, keys that are interned, kinds of part that come late, heaps, cycles and faults.
fn game(rng: &mut Rng) -> String {
    let rows: Vec<_> = (0..rng.usize(3..6)).map(|_| rng.u32(2..7)).collect();
    let edges: Vec<_> = (0..rng.usize(14..22)).map(|_| (9 * rng.usize(..14), 9 * rng.usize(..14))).collect();
    let bites =
        "for i in 0..<len(x) for j in 0..<x[i] with y = [if k < i then x[k] else min(x[k], j) for k in 0..<len(x)]";
    let rare = format!("sum(x) == {} and x[0] == 2", rng.u32(3..9));
    let debts = format!("{:?}", rows.iter().map(|&row| row as i32 - 10).collect::<Vec<_>>());
    let (rows, board) = (format!("{rows:?}"), format!("grid({}, 4)", rng.u32(3..6)));
    let dominoes = "for (a, b) in x for c in [(a + 1, b), (a, b + 1)] if c in x";
    let games: [(&str, &str); _] = [
        (&format!("G(y) {bites} if i + j > 0"), &rows),
        (&format!("G([k for k in y if k > 0]) + Nim(j % 2 * 50) {bites} if i + j > 0"), &rows),
        (&format!("G(y) + (if {rare} then H([[j], \"{{y}}\"]) else 0) {bites} if i + j > 0"), &rows),
        (&format!("G(if {rare} and i > 0 then x else y) {bites} if i + j > 0"), &rows),
        (
            "G([if k == i then x[k] - j else x[k] for k in 0..<len(x)]) for i in 0..<len(x) for j in 1..2 if x[i] - j > -10",
            &debts,
        ),
        ("sum(G(c) for c in components(near, x - near[v] - {v})) for v in x", "set(near)"),
        ("sum(G(c) for c in connected([e for e in x if a not in e and b not in e])) for (a, b) in x", "edges"),
        (
            "sum(G(unlabelled(c)) for c in connected({f for f in x if e & f == {}})) for e in x",
            "{set(e) for e in edges}",
        ),
        ("Wrapped(G(x - {v, u}), 1) for v in x for u in near[v] & x", "set(near)"),
        (&format!("sum(G(canonical(r)) for r in regions(x - {{(a, b), c}})) {dominoes}"), &board),
    ];
    let (rule, start) = pick(rng, &games);
    format!(
        "let edges = {edges:?}\nlet near = neighbours(edges)\ngame G(x) {{ move {rule} }}\nlet g = G({start})
        game H(x) {{ move H(x[1..]) if len(x) > 0 }}
        game Wrapped(inner, k) {{ move h for h in options(inner) }}"
    )
}

#[test]
fn any_number_of_threads_gives_the_same_answers() {
    probe::take_shifts();
    for_seeds(40, |rng| {
        let (script, engine) =
            (game(rng), pick(rng, &[None, Some(Engine::Acyclic), Some(Engine::Search), Some(Engine::Graph)]));
        let native_code = pick(rng, &[NativeCode::Never, NativeCode::Never, NativeCode::AtOnce]);
        let mut alone = Session::new(&script, Some(Engine::Graph), NativeCode::WhenBusy);
        let mut crew = Session::on_threads(&script, engine, native_code, rng.usize(2..5));
        // Search needs nearly every position of a bitten bar, and takes exponential time if it can't keep them.
        if !script.contains("min(x[k], j)") && rng.bool() {
            crew.cramp_search(rng.u64(64..512));
        }
        if rng.bool() {
            crew.ask_until("grundy(g)", rng.u64(..3000));
        }
        for question in ["grundy(g)", "winning_moves(g + Nim(1))", "[grundy(h) for h in options(g)]"] {
            assert_eq!(crew.text(question), alone.text(question), "{question}");
        }
    });
    let shifts = probe::take_shifts();
    assert!(std::env::var("GRUNDY_TEST_SEED").is_ok() || shifts > 200, "{shifts}");
}

#[test]
fn a_fault_reads_as_it_does_on_one_thread() {
    for_seeds(10, |rng| {
        let script = format!(
            "game G(x) {{ move G([if k < i then x[k] else min(x[k], j) for k in 0..<len(x)])
                for i in 0..<len(x) for j in 0..<x[i] if 100 / (sum(k * k for k in x) - {}) < 1000 }}",
            rng.u32(20..250)
        );
        let [alone, crew] = [1, 3].map(|threads| {
            let mut session = Session::on_threads(&script, Some(Engine::Acyclic), NativeCode::Never, threads);
            ["grundy(G([8] * 6))", "sum(grundy(G([k] * 6)) for k in 7..9)"].map(|question| session.in_full(question))
        });
        assert_eq!(crew, alone);
    });
}

/// Dominoes on a board, with one more line of moves for about one position in `rarity`.
fn board_with(line: &str, rarity: u32, rng: &mut Rng) -> String {
    let (factor, residue) = (rng.u32(3..99), rng.u32(..rarity));
    format!(
        "game G(x) {{
            move sum(G(canonical(r)) for r in regions(x - {{(a, b), c}})) for (a, b) in x for c in [(a + 1, b), (a, b + 1)] if c in x
            move {line} if len(x) > 7 and sum((a * {factor} + b * 17 + 5) ** 3 for (a, b) in x) % {rarity} == {residue}
        }}
        let g = G(grid({}, 4))",
        rng.u32(4..7)
    )
}

#[test]
fn a_long_search_fails_only_if_it_must() {
    let mut failures = Vec::new();
    for_seeds(40, |rng| {
        let (rarity, seed) = (pick(rng, &[7, 31, 101, 499]), rng.u64(..));
        let script = |line| board_with(line, rarity, &mut Rng::with_seed(seed));
        let faulty = script("G({(1 / (len(x) - len(x)), 0)})");
        let [alone, crew] = [1, rng.usize(2..5)].map(|threads| {
            Session::on_threads(&faulty, Some(Engine::Search), NativeCode::WhenBusy, threads).in_full("grundy(g)")
        });
        assert_eq!(crew, alone);
        failures.push(alone.starts_with("error"));
        for mend in ["0", "Nim(1)"].into_iter().filter(|_| !alone.starts_with("error")) {
            assert_eq!(Session::new(&script(mend), Some(Engine::Graph), NativeCode::WhenBusy).text("grundy(g)"), alone);
        }
    });
    assert!(std::env::var("GRUNDY_TEST_SEED").is_ok() || failures.contains(&true) && failures.contains(&false));
}

#[test]
fn the_best_move_is_the_same_where_few_positions_have_a_cycle() {
    for_seeds(30, |rng| {
        let script = board_with(pick(rng, &["G(x)", "G(x | {(0, 0), (0, 1)})"]), pick(rng, &[31, 101, 499]), rng);
        let question = format!("best_move(g + Nim({}))", rng.u32(0..4));
        let [alone, crew] = [1, rng.usize(2..5)].map(|threads| {
            Session::on_threads(&script, Some(Engine::Search), NativeCode::WhenBusy, threads).text(&question)
        });
        assert_eq!(crew, alone);
        let outcomes = format!("[outcome(h) for h in [{question}, {alone}]]");
        let outcomes = Session::new(&script, Some(Engine::Graph), NativeCode::WhenBusy).text(&outcomes);
        assert!(["N", "P", "D"].iter().any(|it| outcomes == format!("{:?}", [it; 2])), "{outcomes}");
    });
}

#[test]
fn questions_before_a_view_stay_on_one_thread() {
    let mut crew = Session::on_threads("", None, NativeCode::WhenBusy, 3);
    probe::take_shifts();
    crew.text("grundy(Cram(grid(5, 5))); for k in 1..1 { explain(Cram(grid(5, 4))) }");
    assert_eq!(probe::take_shifts(), 0);
    crew.text("explain(Nim(1)); grundy(Cram(grid(6, 5)))");
    assert!(probe::take_shifts() > 0);
}

#[test]
fn a_sieve_gives_the_same_values() {
    for_seeds(6, |rng| {
        let script =
            format!("game G(n) {{ move G(n - k * k - {0}) for k in 1..isqrt(n) if k * k + {0} <= n }}", rng.u32(0..3));
        let question = format!("sum(n * grundy(G(n)) for n in 0..{})", rng.u32(5000..40_000));
        let answer =
            |engine, threads| Session::on_threads(&script, Some(engine), NativeCode::WhenBusy, threads).text(&question);
        assert_eq!(answer(Engine::Sieve, rng.usize(2..6)), answer(Engine::Acyclic, 1));
    });
}

#[test]
fn retrograde_analysis_gives_the_same_remoteness() {
    for_seeds(4, |rng| {
        let (size, factor, end) = (rng.u32(20_000..30_000), rng.u32(2..50), rng.u32(3..9));
        let script = format!(
            "game G(n) {{ move G(m % {size}) for m in [n + 1, {factor} * n + 3, n * n + 5] if n % {end} != 0 }}"
        );
        let question = format!(
            "[tally(outcome(G(n)) for n in 0..<{size}), sum(n * remoteness(G(n)) for n in 0..<{size} if outcome(G(n)) != \"D\")]"
        );
        let answer =
            |threads| Session::on_threads(&script, Some(Engine::Graph), NativeCode::WhenBusy, threads).text(&question);
        assert_eq!(answer(rng.usize(2..6)), answer(1));
    });
}

#[test]
fn work_that_has_an_allowance_stays_on_one_thread() {
    let script = "game G(a, b) where a >= 0 and b >= 0 { move G(a - k, b - 1) + G(b % 3, 0) for k in 1..2 if b > 0 }";
    let mut crew = Session::on_threads(script, None, NativeCode::WhenBusy, 3);
    probe::take_shifts();
    crew.text("guess(G, 0..20); draw(G(30, 30))");
    assert_eq!(probe::take_shifts(), 0);
    crew.text("grundy(G(90, 90))");
    assert!(probe::take_shifts() > 0);
}
