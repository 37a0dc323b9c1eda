//! `--help`, the man page, the completions and `docs/commands.md` cover the same commands and flags.

use crate::common::sprague;

/// Each command with its help.
fn commands() -> Vec<(String, String)> {
    let help = sprague("--help").answer();
    let listed =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let with_help = |name: &str| (name.to_owned(), sprague(&format!("{name} --help")).answer());
    let commands: Vec<_> = listed.filter(|&name| name != "help").map(with_help).collect();
    assert!(commands.len() >= 12, "{help}");
    commands
}

fn flags(help: &str) -> impl Iterator<Item = &str> {
    let definitions = help.lines().filter(|line| line.starts_with("      --"));
    definitions.filter_map(|line| line.split_whitespace().next())
}

#[test]
fn every_help_has_an_example() {
    for (name, help) in commands() {
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("sprague {name}")), "{help}");
    }
}

#[test]
fn every_command_and_flag_is_in_each_manual() {
    let mut manuals =
        vec![sprague("man").answer().replace("\\-", "-"), include_str!("../../docs/commands.md").to_owned()];
    manuals.extend(["bash", "zsh", "powershell"].map(|shell| sprague(&format!("completions {shell}")).answer()));
    for (name, help) in commands() {
        assert!(flags(&help).any(|flag| flag == "--json"), "{help}");
        for (word, manual) in itertools::iproduct!(flags(&help).chain([&*name]).collect::<Vec<_>>(), &manuals) {
            assert!(manual.contains(word), "`{word}` of `{name}` is not in: {}", &manual[..40]);
        }
    }
}
