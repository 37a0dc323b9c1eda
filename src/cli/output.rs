//! Standard output, new files, and the JSON forms of the values that several commands print.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::{Serialize, Serializer};
use sprague_core::{Datum, Error, Grundy, Move, Nimber, Outcome};

pub fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = stdout();
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// A folder in which files are made, and none is overwritten.
pub struct NewFiles<'a>(&'a Path);

impl<'a> NewFiles<'a> {
    /// Makes the folder, unless one of the names is taken in it.
    pub fn prepare(folder: &'a Path, names: impl Iterator<Item = impl AsRef<Path>>) -> sprague_core::Result<Self> {
        if let Some(taken) = names.map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_ok()) {
            let taken = taken.display();
            return Err(Error::Input(format!(
                "{taken} exists, so nothing was written: move it, or name another folder"
            )));
        }
        fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
        Ok(Self(folder))
    }

    pub fn write(&self, name: &str, text: &str) -> sprague_core::Result<()> {
        let path = self.0.join(name);
        let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|error| cannot_write(&path, &error))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::Input(format!("cannot write {}: {error}", path.display()))
}

/// Gives one of the core's values its JSON form.
pub struct Json<T>(pub T);

impl Serialize for Json<Outcome> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl Serialize for Json<Grundy> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Grundy::Nimber(Nimber(size)) => serializer.serialize_u64(size),
            Grundy::Moon => serializer.collect_str(&self.0),
        }
    }
}

impl Serialize for Json<&Move> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.keys.iter().map(|(key, datum)| (key, Json(datum))))
    }
}

impl Serialize for Json<&Datum> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Datum::Int(number) => serializer.serialize_i64(*number),
            Datum::Bool(flag) => serializer.serialize_bool(*flag),
            Datum::List(items) => serializer.collect_seq(items.iter().map(Json)),
        }
    }
}
