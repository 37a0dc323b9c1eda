//! Reading users' files and standard input as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use sprague_core::budget::size;
use sprague_core::{Error, Field, Position, Result};
use sprague_games::MAX_SOURCE_BYTES;

const MAX_POSITION_BYTES: usize = 1 << 28;

/// The reader's text as UTF-8, without its byte order mark.
pub fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

fn read_text(reader: io::Result<impl Read>, name: &str, limit: usize) -> Result<String> {
    let mut bytes = Vec::new();
    reader
        .and_then(|reader| decoded(reader).take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::Input(format!("cannot read {name}: {error}")))?;
    if bytes.len() > limit {
        return Err(Error::Input(format!("{name} is larger than the limit of {}", size(limit as u64))));
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        Error::Input(format!("{name}, line {line}: this is not UTF-8 text; save it as UTF-8"))
    })
}

/// The text of a rule or claim file.
pub fn read_python(path: &Path) -> Result<String> {
    read_text(File::open(path), &path.display().to_string(), MAX_SOURCE_BYTES)
}

/// The position in these words or, for `-`, on standard input.
pub fn read_position(words: &[String], inputs: &[Field]) -> Result<Position> {
    let text = match words {
        [only] if only == "-" => read_text(Ok(io::stdin().lock()), "standard input", MAX_POSITION_BYTES)?,
        _ => words.join(" "),
    };
    Position::parse(&text, inputs)
}
