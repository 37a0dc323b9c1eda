//! Standard output, and the JSON forms of the values that several commands print.

use std::io::{self, BufWriter, Write};

use serde::{Serialize, Serializer};
use sprague_core::{Datum, Grundy, Move, Nimber, Outcome};

pub fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = stdout();
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)?;
    out.flush()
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
