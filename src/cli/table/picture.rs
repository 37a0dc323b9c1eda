//! The file that `--plot` writes.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use sprague_core::{Error, Game, Player, Region, Result};
use sprague_plot::{Format, Plot};

use super::Args;

#[derive(Clone)]
pub struct Picture {
    pub path: PathBuf,
    format: Format,
}

impl Picture {
    /// Refuses a hopeless path before the search, which may be long.
    pub fn at(text: &str) -> Result<Self> {
        let path = PathBuf::from(text);
        let format = match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("png") => Format::Png,
            Some(extension) if extension.eq_ignore_ascii_case("svg") => Format::Svg,
            _ => return Err(Error::Input("the file's name must end in .png or .svg".into())),
        };
        match path.parent().filter(|&folder| folder != Path::new("") && !folder.is_dir()) {
            Some(folder) => Err(Error::Input(format!("there is no folder {}", folder.display()))),
            None => Ok(Self { path, format }),
        }
    }

    pub fn write(&self, plot: &Plot, title: &str) -> Result<()> {
        fs::write(&self.path, plot.render(title, self.format))
            .map_err(|error| Error::Input(format!("cannot write {}: {error}", self.path.display())))
    }
}

/// The game, and all that is the same throughout the picture.
pub fn title(args: &Args, game: &dyn Game, region: &Region) -> String {
    let name = &args.game.game;
    let name = Path::new(name).file_name().and_then(|file| file.to_str()).unwrap_or(name);
    let misere = args.game.misere.then(|| "misère".to_owned());
    let player = (args.player == Player::Two).then(|| "player 2 to move".to_owned());
    let fixed = region.inputs.iter().zip(&region.spans).filter(|(_, span)| span.count() == 1);
    let fixed = fixed.map(|(input, span)| format!("{} = {span}", input.name));
    let set =
        game.parameters().into_iter().filter(|known| args.game.settings.iter().any(|set| set.is_for(&known.name)));
    let set = set.map(|parameter| format!("{} = {}", parameter.name, parameter.value));
    [name.to_owned()].into_iter().chain(misere).chain(player).chain(fixed).chain(set).join(", ")
}
