//! `table`, `plot` and `export`, through the library. Set `UPDATE_SNAPSHOTS` to rewrite the snapshots.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use grundy::{Console, Error, Interpreter, Settings, Shown, Source, Style, View};
use serde_json::json;
use tempfile::TempDir;
use unicode_width::UnicodeWidthStr;

const GAMES: &str = "
game Chase(a, b) where 0 <= a and a <= b { move Chase(a - 1, b); move Chase(a, b - k) for k in 1..2 }
game Loop(n) where n >= 0 { move Loop(n - 1); move Loop(n) if n % 4 == 3 }
game Odd(n) where n % 2 == 1 and n > 0 { move Odd(n - 2) }
game Late(n) where n >= 3 { move Late(m) for m in 0..<n - 1 }
game Debt(n) { move Debt(n - k) for k in 1..2 if k <= n }
fn even(n) = Subtraction({1, 4}, 2 * n)
fn who(a, b) = outcome(Nim(a) + Nim(b))
fn echo(x) = x
fn rare(n) = if n % 97 == 5 then n else -3
fn tagged(tag, n) = n * n - 300
fn extreme(n) = if n < 0 then -(2**62) - 2**62 else 2**62 - 1 + 2**62
fn noise(a, b) = ((a * 7919 + b * 104729 + 13) % 1000003) ** 2 % 1000003 % 977
";

/// Shows views as text in a style, or else as JSON.
struct Screen(Option<Style>, Vec<u8>);

impl Console for Screen {
    fn value(&mut self, value: &Shown) -> io::Result<()> {
        value.write_json(&mut self.1)
    }

    fn print(&mut self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn view(&mut self, view: &View) -> io::Result<()> {
        view.save()?;
        match self.0 {
            Some(style) => view.write_text(style, &mut self.1),
            None => view.write_json(&mut self.1),
        }
    }
}

fn run(style: Option<Style>, code: &str) -> Result<String, Error> {
    let mut screen = Screen(style, Vec::new());
    Interpreter::new(Settings::default()).enter(Source::new("test", &format!("{GAMES}{code}")), &mut screen)?;
    Ok(String::from_utf8(screen.1).unwrap())
}

fn terminal(width: usize, colour: bool) -> Option<Style> {
    Some(Style { width: Some(width), colour, unicode: true })
}

/// Runs a call whose `FILE` is `name` in `folder`, and reads that file.
fn written(folder: &TempDir, call: &str, name: &str) -> Vec<u8> {
    let path = folder.path().join(name);
    run(None, &call.replace("FILE", &format!("{path:?}"))).unwrap();
    fs::read(path).unwrap()
}

fn written_text(call: &str, name: &str) -> String {
    String::from_utf8(written(&TempDir::new().unwrap(), call, name)).unwrap()
}

#[test]
fn snapshots_hold() {
    let path = "tests/snapshots/tables.txt";
    let (old, mut new) = (fs::read_to_string(path).unwrap(), String::new());
    for line in old.lines().filter(|line| line.starts_with("> ")) {
        let (width, code) = line[2..].split_once(": ").unwrap();
        let style = width.parse().map_or(Some(Style::PLAIN), |width| terminal(width, false));
        new += &format!("{line}\n{}\n", run(style, code).unwrap());
    }
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(path, &new).unwrap();
    }
    assert!(new == fs::read_to_string(path).unwrap(), "the views are now:\n{new}");
}

#[test]
fn views_fit_the_terminal() {
    for view in ["table", "plot"] {
        for args in ["Octal(\"0.07\", _), 0..200", "Chase, 0..60, 0..150", "Loop, 0..50", "who, 0..3, 0..3", "Odd, [2]"]
        {
            let code = format!("{view}({args})");
            for width in [16, 33, 80] {
                let text = run(terminal(width, false), &code).unwrap();
                assert!(text.lines().all(|line| line.width() <= width && !line.contains('\x1b')), "{width}:\n{text}");
            }
            assert!(!run(terminal(1, true), &code).unwrap().is_empty());
        }
    }
    assert!(run(terminal(80, true), "table(Nim, 0..3)").unwrap().contains("\x1b[1;31m0*\x1b[0m"));
    assert!(run(terminal(80, true), "plot(Chase, 0..30, 0..30)").unwrap().contains('▀'));
}

#[test]
fn json_holds_the_values_and_the_period() {
    let table: serde_json::Value = run(None, "table(Subtraction({2, 4, 7}, _), -1..3)").unwrap().parse().unwrap();
    assert_eq!(table["values"], json!([null, 0, 0, 1, 1]));
    assert_eq!([&table["period"]["proved"], &table["period"]["length"]], [&json!(true), &json!(3)]);
    assert_eq!(table["period"]["exceptions"], json!([1, 3]));
    let file: serde_json::Value = written_text("export(Chase, 0..1, 0..1, FILE)", "a.json").parse().unwrap();
    assert_eq!(
        [&file["values"], &file["axes"][1]],
        [&json!([[0, 1], [null, 0]]), &json!({"name": "b", "items": [0, 1]})]
    );
}

#[test]
fn data_files_have_their_form() {
    assert_eq!(written_text("export(Chase, 0..1, [0], FILE)", "a.CSV"), "a,b,grundy\n0,0,0\n1,0,\n");
    assert_eq!(written_text("export(Nim, -2..2, FILE)", "b.txt"), "# Grundy values of Nim(n).\n0 0\n1 1\n2 2\n");
}

#[test]
fn users_text_stays_text() {
    let csv = written_text(r#"export(echo, ["=1+1", " @a", "a,\"b", -5], FILE)"#, "a.csv");
    assert_eq!(csv, "x,value\n'=1+1,'=1+1\n' @a,' @a\n\"a,\"\"b\",\"a,\"\"b\"\n-5,-5\n");
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("text"), "<b>&\x1b[2J").unwrap();
    let text = format!("read({:?})", folder.path().join("text"));
    for view in ["table", "plot"] {
        for args in [format!("echo, [{text}]"), format!("tagged({text}, _), 0..1"), format!("tagged, [{text}], [1]")] {
            let shown = run(terminal(80, false), &format!("{view}({args})")).unwrap();
            assert!(shown.contains("<b>&") && !shown.contains('\x1b'), "{shown}");
            let svg = written_text(&format!("plot({args}, FILE)"), "a.svg");
            assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>") && !svg.contains('\x1b'), "{svg}");
        }
    }
}

#[test]
fn a_million_points_take_under_two_megabytes() {
    let folder = TempDir::new().unwrap();
    for (args, name) in
        [("noise, 0..999, 0..999", "a.svg"), ("noise, 0..999, 0..999", "a.png"), ("noise(_, 1), 1..1e6", "b.svg")]
    {
        let size = written(&folder, &format!("plot({args}, FILE)"), name).len();
        assert!((100_000..2_000_000).contains(&size), "{name} has {size} bytes");
    }
}

#[test]
fn a_png_shows_losing_positions_where_they_are() {
    let bytes = written(&TempDir::new().unwrap(), "plot(Chase, 0..1, 0..1, FILE)", "a.png");
    let mut reader = png::Decoder::new(io::Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let palette = reader.info().palette.as_ref().unwrap();
    let colour = |x: usize, y: usize| &palette[3 * usize::from(pixels[y * width + x])..][..3];
    let (red, white) = ([0xe4, 0x26, 0x1c], [255; 3]);
    assert_eq!([colour(350, 850), colour(850, 350), colour(850, 850)], [red, red, white]);
    assert!(colour(350, 350) != red && colour(350, 350) != white);
}

#[test]
fn a_pixel_stands_for_all_of_its_cells() {
    let game = "fn board(a, b) = Nim((a + b) % 2)\nfn lone(a, b) = Nim(abs(a - 777) + abs(b - 3))\n";
    let svg = written_text(&format!("{game}plot(board, 0..<2000, 0..<10, FILE)"), "a.svg");
    assert!(svg.contains("each pixel stands for 2 by 1 cells") && svg.contains("1/3 to 2/3 of its cells lose"));
    let picture = |family: &str| {
        let text = run(Some(Style::PLAIN), &format!("{game}plot({family}, 0..<2000, 0..<10)")).unwrap();
        assert!(text.contains("each character stands for"), "{text}");
        text.lines()
            .filter_map(|line| Some(line.strip_prefix(char::is_numeric)?.split_once(" +")?.1))
            .collect::<String>()
    };
    assert!(picture("board").len() > 100 && picture("board").chars().all(|sign| sign == 'o'));
    assert_eq!(picture("lone").matches('c').count(), 1);
    assert!(!written_text("plot(Chase, 0..9, 0..9, FILE)", "a.svg").contains("stands for"));
}

#[test]
fn extreme_values_can_be_plotted() {
    for args in [
        "extreme, -1..1",
        "echo, [extreme(-1), extreme(1)]",
        "Odd, [2]",
        "Chase, [1], [0]",
        "max, [extreme(-1), extreme(1)], [extreme(-1)]",
    ] {
        assert!(!written_text(&format!("plot({args}, FILE)"), "a.svg").contains("NaN"), "{args}");
        assert!(written(&TempDir::new().unwrap(), &format!("plot({args}, FILE)"), "a.png").starts_with(b"\x89PNG"));
        assert!(run(terminal(30, true), &format!("plot({args})")).unwrap().contains("across"));
    }
}

#[test]
fn mistakes_are_refused_and_leave_the_old_file() {
    let folder = TempDir::new().unwrap();
    let old = written(&folder, "export(Nim, 0..3, FILE)", "a.txt");
    for (code, says) in [
        ("table(Nim, 5)", "collection"),
        ("table(Nim(3), 0..3)", "needs a family"),
        ("table(Chase, 0..3)", "takes 2"),
        ("table(Nim, 3..0)", "empty"),
        ("table(Nim, 0..10**17)", "memory limit"),
        ("table(Nim, 0..3, 'a.csv')", "writes no file"),
        ("plot(Nim, 0..3, 'a.txt')", ".svg, .png"),
        ("plot(Chase, 0..3, 0..3, 0..3)", "name of a file"),
        ("plot(echo, [[n] for n in 0..8])", "at most 8"),
        ("plot(Nim, 0..3, 'none/a.svg')", "make its folder"),
        ("export(Chase, 0..3, 0..3)", "name of a file"),
        ("export(Chase, 0..3, 0..3, 'a.txt')", "one range"),
        ("export(Odd, 0..5, 'a.txt')", "n = 2 doesn't exist"),
        ("export(Loop, 0..5, 'a.txt')", "inf{0}"),
        ("export(Nim, [1, 5], 'a.py')", "rise by one"),
    ] {
        let code = code.replacen('\'', &format!("\"{}/", folder.path().display()), 1).replace('\'', "\"");
        let message = run(None, &code).unwrap_err().render(false);
        assert!(message.contains(says), "{code}: {message}");
    }
    assert_eq!(fs::read(folder.path().join("a.txt")).unwrap(), old);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// The arguments of a call of exported code, and the expression that it should equal, if any.
type Call = (String, Option<String>);

/// The arguments of each export, the function that it makes, and calls of that.
fn code_exports() -> Vec<(&'static str, &'static str, Vec<Call>)> {
    let calls = |heaps: &[i64], exists: fn(i64) -> bool, answer: &str| {
        let call = |&n: &i64| (n.to_string(), exists(n).then(|| answer.replace('#', &n.to_string())));
        heaps.iter().map(call).collect()
    };
    let heaps: Vec<i64> = (-2..130).chain([1_000_000_000_000_000_000, i64::MAX - 1]).collect();
    let pair = |a: i64, b: i64| {
        let exists = (1..=3).contains(&a) && (a..=5).contains(&b);
        (format!("{a}, {b}"), exists.then(|| format!("grundy(Chase({a}, {b}))")))
    };
    vec![
        ("Octal(\"0.77\", _), 0..9", "grundy_octal_0_77", calls(&heaps, |n| n >= 0, "grundy(Octal(\"0.77\", #))")),
        ("Octal(\"0.07\", _), -5..9", "grundy_octal_0_07", calls(&heaps, |n| n >= 0, "grundy(Octal(\"0.07\", #))")),
        ("Debt, -2..9", "grundy_debt", calls(&heaps[..60], |_| true, "grundy(Debt(#))")),
        ("Nim, 0..9", "grundy_nim", calls(&heaps, |n| n >= 0, "#")),
        ("Late, 0..9", "grundy_late", calls(&heaps[..12], |n| n >= 3, "grundy(Late(#))")),
        // Its period is only observed, so it must end with its table.
        ("even, 0..60", "grundy_even", calls(&heaps, |n| (0..=60).contains(&n), "grundy(even(#))")),
        ("rare, -1..400", "value_rare", calls(&heaps, |n| (-1..=400).contains(&n), "rare(#)")),
        ("extreme, -1..0", "value_extreme", calls(&[-2, -1, 0, 1], |n| n == -1 || n == 0, "extreme(#)")),
        (
            r#"tagged("*/ coding: é\n??/ \\", _), -2..40"#,
            "value_tagged_coding_n_b041af32",
            calls(&heaps, |n| n <= 40, "tagged(0, #)"),
        ),
        ("Chase, 1..3, -1..5", "grundy_chase", (0..5).flat_map(|a| (-2..7).map(move |b| pair(a, b))).collect()),
    ]
}

/// Joins the exports into one program that prints a line for each call, and compares those with the interpreter's.
fn check_code(ending: &str, [opening, line, closing]: [&str; 3], run_program: impl Fn(&Path) -> String) {
    let (folder, mut program, mut body, mut answers) = (TempDir::new().unwrap(), Vec::new(), String::new(), Vec::new());
    for (args, function, calls) in code_exports() {
        program.extend(written(&folder, &format!("export({args}, FILE)"), &format!("a.{ending}")));
        for (args, answer) in calls {
            body += &(line.replace("CALL", &format!("{function}({args})")) + "\n");
            answers.push(answer.unwrap_or("\"none\"".to_owned()));
        }
    }
    program.extend(format!("{opening}\n{body}{closing}\n").bytes());
    let path = folder.path().join(format!("program.{ending}"));
    fs::write(&path, program).unwrap();
    let expected = run(None, &format!("[{}]", answers.join(", "))).unwrap().replace(['"', '[', ']'], "");
    assert_eq!(run_program(&path).lines().collect::<Vec<_>>().join(","), expected);
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("this test needs {command:?}: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn compile_and_run(compiler: &str, flags: &[&str], source: &Path) -> String {
    let binary = source.with_extension("exe");
    output(Command::new(compiler).args(flags).arg(source).arg("-o").arg(&binary));
    output(&mut Command::new(binary))
}

#[test]
fn exported_cpp_gives_the_same_values() {
    let line = r#"try { printf("%lld\n", CALL); } catch (const std::out_of_range&) { puts("none"); }"#;
    let flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror"];
    check_code("cpp", ["#include <cstdio>\nint main() {", line, "}"], |path| compile_and_run("g++", &flags, path));
}

#[test]
fn exported_formulas_give_the_same_values() {
    let far = "1000000000000000000";
    let lists = "[h for k in 1..4 for h in cartesian([0..4] * k)]";
    for (guess, comment, argument, expected) in [
        ("Subtraction({1, 3, 4}, _)", "Proved", far, "1"),
        ("fn(n) = (isqrt(5 * n * n) + n) / 2, 0..999", "A conjecture", far, "1618033988749894848"),
        ("fn(n) = sum(digits(n, 10)) - 30, 0..9999", "A conjecture", "123456789", "15"),
        (&format!("StaircaseNim, {lists}"), "A conjecture", "[1, 2, 4, 8, 16]", "21"),
    ] {
        let (folder, code) =
            (TempDir::new().unwrap(), format!("let found = guess({guess}); export(found, FILE); export(found, FILE)"));
        let [cpp, python] = ["a.cpp", "a.py"].map(|name| String::from_utf8(written(&folder, &code, name)).unwrap());
        assert!(cpp.contains(&format!("// {comment}")) && python.contains(&format!("# {comment}")), "{cpp}");
        let (path, braced) = (folder.path().join("main.cpp"), argument.replace('[', "{").replace(']', "}"));
        fs::write(&path, format!("{cpp}#include <cstdio>\nint main() {{ printf(\"%lld\", value({braced})); }}"))
            .unwrap();
        assert_eq!(compile_and_run("g++", &["-std=c++17", "-Wall", "-Wextra", "-Werror"], &path), expected, "{cpp}");
        let printed = output(Command::new("python3").args(["-c", &format!("{python}print(value({argument}))")]));
        assert_eq!(printed.trim(), expected, "{python}");
    }
}

#[test]
fn a_sparse_table_is_exported_as_its_exceptions() {
    let code = "export(fn(n) = popcount(n) == 1, 0..100_000, FILE)";
    assert!(["a.cpp", "a.py", "a.rs"].iter().all(|name| written_text(code, name).len() < 1500));
}

#[test]
fn an_exported_header_can_be_included_twice() {
    let folder = TempDir::new().unwrap();
    written(&folder, "export(echo, 0..9, FILE)", "a.h");
    let path = folder.path().join("main.cpp");
    fs::write(&path, "#include \"a.h\"\n#include \"a.h\"\nint main() { return value_echo(7) - 7; }\n").unwrap();
    assert_eq!(compile_and_run("g++", &[], &path), "");
}

#[test]
fn exported_python_gives_the_same_values() {
    let line = "try: print(CALL)\nexcept ValueError: print('none')";
    check_code("py", ["", line, ""], |path| output(Command::new("python3").arg(path)));
}

#[test]
fn exported_rust_gives_the_same_values() {
    let opening =
        r#"fn show(n: Option<i64>) { println!("{}", n.map_or("none".into(), |n| n.to_string())) } fn main() {"#;
    check_code("rs", [opening, "show(CALL);", "}"], |path| compile_and_run("rustc", &["-Dwarnings"], path));
}

#[test]
fn a_misere_position_that_does_not_exist_is_left_blank() {
    for call in ["table(Misere, [Odd(2), Odd(3)])", "table(fn(n) = Misere(Odd(n)), 2..3)"] {
        assert!(run(Some(Style::PLAIN), call).unwrap().contains("blank: no such position"), "{call}");
    }
}
