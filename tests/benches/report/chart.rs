//! Bar charts, one under another, as one SVG.

use std::fmt::Write;

const ROW: usize = 22;
const BARS_FROM: f64 = 270.0;
const LONGEST_BAR: f64 = 380.0;

pub(crate) fn svg(charts: &[(&str, Vec<(String, f64)>)]) -> String {
    let (mut body, mut y) = (String::new(), 0);
    for (title, bars) in charts {
        y += ROW * 3 / 2;
        writeln!(body, r#"<text x="12" y="{y}" font-weight="bold">{title}</text>"#).unwrap();
        let most = bars.iter().map(|bar| bar.1).fold(0.0, f64::max);
        for (label, value) in bars {
            y += ROW;
            let (width, top) = (LONGEST_BAR * value / most, y - 13);
            writeln!(
                body,
                r##"<text x="12" y="{y}">{label}</text><rect x="{BARS_FROM}" y="{top}" width="{width:.1}" height="16" fill="#2f6f4f"/><text x="{:.1}" y="{y}">{}</text>"##,
                BARS_FROM + width + 6.0,
                crate::figure(*value),
            )
            .unwrap();
        }
    }
    let head = r#"<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="13" width="720""#;
    format!("{head} height=\"{}\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n", y + ROW)
}
