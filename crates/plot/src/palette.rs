//! Blues for values, against the Okabe-Ito orange and yellow, which stay apart under every common colour blindness.

pub type Colour = [u8; 3];

pub const PAPER: Colour = [255, 255, 255];
pub const INK: Colour = [34, 34, 34];
pub const FAINT_INK: Colour = [102, 102, 102];
pub const RULE: Colour = [228, 228, 228];

pub const LOSS: Colour = [230, 97, 0];
pub const DRAW: Colour = [240, 228, 66];
pub const MOON: Colour = [0, 0, 0];
/// A win that has no Grundy value.
pub const WIN: Colour = [196, 200, 206];
/// All that is left out of a table of losses.
pub const NOT_LOSS: Colour = [238, 240, 243];

/// The blue this far, from 0 to 1, from pale to dark.
pub fn blue(depth: f32) -> Colour {
    const STOPS: [Colour; 4] = [[214, 232, 245], [133, 188, 220], [49, 126, 188], [8, 44, 104]];
    /// Few shades compress well, and the eye tells no more apart.
    const SHADES: f32 = 48.0;
    let place = (depth.clamp(0.0, 1.0) * SHADES).round() / SHADES * (STOPS.len() - 1) as f32;
    let stop = (place as usize).min(STOPS.len() - 2);
    mix(STOPS[stop], STOPS[stop + 1], place - stop as f32)
}

pub fn mix(under: Colour, over: Colour, share: f32) -> Colour {
    std::array::from_fn(|i| (f32::from(under[i]) * (1.0 - share) + f32::from(over[i]) * share).round() as u8)
}

/// The colour of text that can be read on this one.
pub fn ink_on([red, green, blue]: Colour) -> Colour {
    let lightness = 0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue);
    if lightness > 140.0 { INK } else { PAPER }
}
