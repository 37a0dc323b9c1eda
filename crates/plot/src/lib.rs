//! Draws a table: a scatter for one varying number, a heat map for two.
//!
//! Positions are counted into the picture's dots as they come, so neither memory nor the file grows with the table.

mod frame;
mod heat_map;
mod palette;
mod raster;
mod scatter;
mod scene;
mod svg;
#[cfg(test)]
mod tests;

use sprague_core::{Error, Position, Region, Result, Verdict};

use heat_map::HeatMap;
use scatter::Scatter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Svg,
}

pub struct Plot(Chart);

enum Chart {
    Scatter(Box<Scatter>),
    HeatMap(Box<HeatMap>),
}

impl Plot {
    /// An empty plot of a region. With `losses`, it will be given only the losing positions.
    pub fn new(region: &Region, losses: bool) -> Result<Self> {
        let refuse = |problem: &str| Err(Error::Input(format!("--plot draws one or two ranges, but {problem}")));
        match region.axes().as_deref() {
            Some([x]) => Ok(Self(Chart::Scatter(Scatter::new(x.clone(), losses).into()))),
            Some([x, y]) => Ok(Self(Chart::HeatMap(HeatMap::new([x.clone(), y.clone()], region, losses).into()))),
            Some([]) => refuse("this is a single position: give a range such as 0..100"),
            Some(axes) => refuse(&format!(
                "{} numbers vary here: give all but two inputs a plain number, and --piles at most 2",
                axes.len()
            )),
            None => refuse("the number of piles varies here: give --piles 1 or --piles 2"),
        }
    }

    pub fn add(&mut self, position: &Position, verdict: Verdict) {
        match &mut self.0 {
            Chart::Scatter(scatter) => scatter.add(position, verdict),
            Chart::HeatMap(heat_map) => heat_map.add(position, verdict),
        }
    }

    /// The contents of the picture's file.
    pub fn render(&self, title: &str, format: Format) -> Vec<u8> {
        let scene = match &self.0 {
            Chart::Scatter(scatter) => scatter.scene(title),
            Chart::HeatMap(heat_map) => heat_map.scene(title),
        };
        match format {
            Format::Png => raster::png(&scene),
            Format::Svg => svg::svg(&scene).into_bytes(),
        }
    }
}
