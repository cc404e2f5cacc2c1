//! Times and sizes as people read them: about three significant digits.

use std::time::Duration;

/// What stands where there is no number.
pub const NONE: &str = "-";

/// A number with three significant digits, but every digit before the point.
pub fn three_digits(number: f64) -> String {
    let decimals = if number.is_normal() { 2 - number.abs().log10().floor() as i32 } else { 0 };
    format!("{number:.*}", decimals.clamp(0, 6) as usize)
}

/// A time in seconds, without the unit.
pub fn seconds(time: Duration) -> String {
    three_digits(time.as_secs_f64())
}

/// A size in decimal megabytes, without the unit.
pub fn megabytes(bytes: u64) -> String {
    three_digits(bytes as f64 / 1e6)
}

/// A size or frequency of a result file's header, such as `8000000000B`, in MB or MHz.
pub fn in_millions(text: &str, unit: &str) -> String {
    let number = text.strip_suffix(unit).unwrap_or(text).parse::<f64>();
    number.map_or_else(|_| text.to_owned(), |number| format!("{:.0} M{unit}", number / 1e6))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits_and_their_size() {
        let shown = [0.0, 0.012345, 1.5, 12.34, 12345.6, -2.0].map(three_digits);
        assert_eq!(shown, ["0", "0.0123", "1.50", "12.3", "12346", "-2.00"]);
    }
}
