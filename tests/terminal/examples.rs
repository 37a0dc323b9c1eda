//! The examples of the manual, run as they are printed.
//!
//! A `python` block that starts with `# NAME.py` is that file. In a `console` block, `$` starts a command, and what
//! follows is all that it prints. `...` stands for the rest of a line that differs from run to run.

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
        let output = result.stdout + &result.stderr;
        assert_eq!(output.lines().count(), printed.lines().count(), "{line}\n{output}");
        for (found, shown) in output.lines().zip(printed.lines()) {
            assert!(
                shown.strip_suffix("...").map_or(found == shown, |start| found.starts_with(start)),
                "{line}\n{output}"
            );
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
