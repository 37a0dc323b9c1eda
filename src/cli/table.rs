use super::failure::Finish;
use super::session::Session;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Session) -> Finish {
    Err(sprague_core::Error::Input("`table` is not built yet".into()).into())
}
