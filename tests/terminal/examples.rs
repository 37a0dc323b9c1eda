//! The examples of the manual, run as they are printed.
//!
//! A `python` block that starts with `# NAME.py` is that file. In a `console` block, `$` starts a command, and what
//! follows is all that it prints.

use crate::Folder;

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn run_examples(page: &str) -> usize {
    let folder = Folder::with_rules("");
    for code in blocks(page, "python") {
        if let Some((name, _)) = code.strip_prefix("# ").and_then(|rest| rest.split_once('\n')) {
            std::fs::write(folder.0.path().join(name), code).unwrap();
        }
    }
    let examples: Vec<_> = blocks(page, "console").flat_map(|block| block.split("$ sprague ").skip(1)).collect();
    for example in &examples {
        let (line, printed) = example.split_once('\n').unwrap();
        let result = folder.sprague(line);
        if let Some(game) = line.strip_prefix("guess ") {
            // The counts and the form depend on the machine's speed, so both formulas are checked instead.
            for claim in [printed, &result.answer()] {
                std::fs::write(folder.0.path().join("claim.py"), claim).unwrap();
                folder.sprague(&format!("check {game} claim.py 0..2000")).answer();
            }
        } else {
            assert_eq!((result.stdout + &result.stderr).trim_end(), printed.trim_end(), "{line}");
        }
    }
    examples.len()
}

#[test]
fn the_rule_file_manual_prints_what_it_shows() {
    assert!(run_examples(include_str!("../../docs/rules.md")) >= 8);
}

#[test]
fn the_readme_prints_what_it_shows() {
    assert!(run_examples(include_str!("../../README.md")) >= 2);
}
