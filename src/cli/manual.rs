use super::failure::Finish;

#[derive(clap::Args)]
pub struct CompletionsArgs {}

#[derive(clap::Args)]
pub struct ManArgs {}

pub fn completions(_: CompletionsArgs) -> Finish {
    Err(sprague_core::Error::Input("`completions` is not built yet".into()).into())
}

pub fn man(_: ManArgs) -> Finish {
    Err(sprague_core::Error::Input("`man` is not built yet".into()).into())
}
