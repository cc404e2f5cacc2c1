//! Draws a figure on any of plotters' backends. Series differ in marker as well as in colour, so
//! that a plot survives a black-and-white printer. The legend is below the plot, where it hides nothing.

use std::f64::consts::TAU;
use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use rustc_hash::FxHashSet;

use super::ZOOM;
use super::axis::Axis;
use super::figures::{Figure, INCORRECT, Point, Series};
use crate::task::one_line;

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(70, 70, 70),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const INK: RGBColor = RGBColor(30, 30, 30);
const FONT: &str = "sans-serif";
/// Sizes of text that can still be read when the figure is as narrow as a paper's column.
const LABEL_SIZE: f64 = 18.0;
const TITLE_SIZE: f64 = 20.0;
const LEGEND_ROW: u32 = 24;
/// The room for a legend entry's line and marker, and for the gap after its label.
const LEGEND_KEY: f64 = 30.0;
const LEGEND_GAP: f64 = 16.0;

type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;
type Plane<B> = DrawingArea<B, Cartesian2d<Axis, Axis>>;

/// The width of the figure, and the height of all but its legend.
fn plot_size(figure: &Figure) -> (u32, u32) {
    if figure.is_scatter { (680, 650) } else { (720, 430) }
}

/// The width of a text in the embedded font, which is wider than most that an SVG viewer may take.
fn width(text: &str, size: f64) -> f64 {
    let size = font(size).font.box_size(&one_line(text)).unwrap_or_default();
    f64::from(size.0) / f64::from(ZOOM)
}

/// The size, up to `size`, at which each of the texts is at most `room` wide.
fn fitting<'t>(texts: impl Iterator<Item = &'t String>, size: f64, room: f64) -> f64 {
    size * (room / texts.map(|text| width(text, size)).fold(room, f64::max))
}

/// As many columns of entries as fit the figure's width.
struct Legend {
    text_size: f64,
    column_width: f64,
    columns: usize,
    rows: usize,
}

impl Legend {
    fn of(figure: &Figure) -> Self {
        let labels = || figure.series.iter().map(|series| &series.label);
        let (room, frame) = (f64::from(plot_size(figure).0), LEGEND_KEY + LEGEND_GAP);
        let text_size = fitting(labels(), LABEL_SIZE, room - frame - LEGEND_GAP);
        let column_width = frame + labels().map(|text| width(text, text_size)).fold(0.0, f64::max);
        let count = figure.series.len().max(1);
        let rows = count.div_ceil(((room / column_width) as usize).max(1));
        Self { text_size, column_width, columns: count.div_ceil(rows), rows }
    }
}

/// The figure's size in CSS pixels.
pub fn size(figure: &Figure) -> (u32, u32) {
    let (width, height) = plot_size(figure);
    (width, height + Legend::of(figure).rows as u32 * LEGEND_ROW + 8)
}

fn px(length: f64) -> i32 {
    (length * f64::from(ZOOM)).round() as i32
}

fn font(size: f64) -> TextStyle<'static> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        let registered =
            plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular());
        assert!(registered.is_ok(), "the embedded font is valid");
    });
    (FONT, px(size)).into_font().color(&INK)
}

fn stroke(colour: impl Color, width: f64) -> ShapeStyle {
    colour.stroke_width(px(width) as u32)
}

fn colour(series: &Series) -> RGBColor {
    COLOURS[series.style % COLOURS.len()]
}

/// The corners of a series' marker around (0, 0): a disc, a cross, a triangle, a square, a diamond or a wedge.
fn marker(series: &Series, radius: f64) -> Vec<(i32, i32)> {
    let (corners, turn, radii): (u32, f64, &[f64]) = match series.style % 6 {
        0 => (12, 0.0, &[0.9]),
        1 => (12, 0.0, &[0.45, 1.3, 1.3]),
        2 => (3, 0.75, &[1.25]),
        3 => (4, 0.125, &[1.15]),
        4 => (4, 0.0, &[1.2]),
        _ => (3, 0.25, &[1.25]),
    };
    let corner = |(index, scale): (u32, &f64)| {
        let (sine, cosine) = (TAU * (turn + f64::from(index) / f64::from(corners))).sin_cos();
        (px(radius * scale * cosine), px(radius * scale * sine))
    };
    (0..corners).zip(radii.iter().cycle()).map(corner).collect()
}

/// `lift` is how far, as a share of its size, the backend sets centred text above its place.
pub fn figure<B: DrawingBackend>(
    figure: &Figure,
    root: DrawingArea<B, Shift>,
    lift: f64,
) -> Drawn<B> {
    root.fill(&WHITE)?;
    let (_, height) = plot_size(figure);
    let (upper, lower) = root.split_vertically(height * ZOOM);
    let titles = [&figure.x.title, &figure.y.title].into_iter();
    let title_size = fitting(titles, TITLE_SIZE, f64::from(height) - 80.0);
    let mut chart = ChartBuilder::on(&upper)
        .margin(px(8.0))
        .margin_right(px(24.0))
        .x_label_area_size(px(56.0))
        .y_label_area_size(px(if figure.is_scatter { 106.0 } else { 88.0 }))
        .build_cartesian_2d(figure.x.clone(), figure.y.clone())?;
    shade_lanes(figure, chart.plotting_area())?;
    chart
        .configure_mesh()
        .x_desc(one_line(&figure.x.title))
        .y_desc(one_line(&figure.y.title))
        .label_style(font(LABEL_SIZE))
        .y_label_offset(px(lift * LABEL_SIZE))
        .axis_desc_style(font(title_size))
        .set_all_tick_mark_size(px(6.0))
        .axis_style(stroke(INK, 0.8))
        .bold_line_style(stroke(RGBColor(212, 212, 212), 0.7))
        .light_line_style(stroke(RGBColor(238, 238, 238), 0.5))
        .draw()?;
    let plane = chart.plotting_area();
    if figure.is_scatter {
        diagonals(&figure.x, plane)?;
        figure.series.iter().try_for_each(|series| cloud(figure, series, plane))?;
    } else {
        figure.series.iter().try_for_each(|series| curve(figure, series, plane))?;
    }
    legend(figure, &lower, lift)?;
    root.present()
}

fn shade_lanes<B: DrawingBackend>(Figure { x, y, .. }: &Figure, plane: &Plane<B>) -> Drawn<B> {
    let far = (x.range().end, y.range().end);
    for near in [(x.values.end, y.values.start), (x.values.start, y.values.end)] {
        if near.0 < far.0 && near.1 < far.1 {
            plane.draw(&Rectangle::new([near, far], RGBColor(243, 243, 243).filled()))?;
        }
    }
    Ok(())
}

/// The line of equal values, and those of a factor of ten.
fn diagonals<B: DrawingBackend>(axis: &Axis, plane: &Plane<B>) -> Drawn<B> {
    let (start, end, grey) = (axis.values.start, axis.values.end, RGBColor(130, 130, 130));
    plane.draw(&PathElement::new([(start, start), (end, end)], stroke(grey, 1.0)))?;
    for ends in [[(start + 1.0, start), (end, end - 1.0)], [(start, start + 1.0), (end - 1.0, end)]]
    {
        DashedLineSeries::new(ends, px(4.0), px(4.0), stroke(grey, 0.7))
            .into_iter()
            .try_for_each(|dashes| plane.draw(&dashes))?;
    }
    Ok(())
}

/// The points that are not on the spot of an earlier one, on a grid of so many cells a side.
fn thinned<'f>(
    figure: &'f Figure,
    points: &'f [Point],
    cells: f64,
) -> impl Iterator<Item = Point> + 'f {
    let mut taken = FxHashSet::default();
    let cell = move |(x, y): Point| {
        ((figure.x.share(x) * cells) as i32, (figure.y.share(y) * cells) as i32)
    };
    points.iter().copied().filter(move |&point| taken.insert(cell(point)))
}

fn mark<B: DrawingBackend>(
    plane: &Plane<B>,
    at: Point,
    corners: Vec<(i32, i32)>,
    colour: impl Color,
) -> Drawn<B> {
    plane.draw(&(EmptyElement::at(at) + Polygon::new(corners, colour.filled())))
}

fn cloud<B: DrawingBackend>(figure: &Figure, series: &Series, plane: &Plane<B>) -> Drawn<B> {
    let (radius, opacity) = match series.points.len() {
        _ if series.style == INCORRECT => (5.5, 1.0),
        ..=2000 => (3.8, 0.7),
        _ => (2.2, 0.7),
    };
    let corners = marker(series, radius);
    thinned(figure, &series.points, 300.0)
        .try_for_each(|at| mark(plane, at, corners.clone(), colour(series).mix(opacity)))
}

fn curve<B: DrawingBackend>(figure: &Figure, series: &Series, plane: &Plane<B>) -> Drawn<B> {
    const MARKERS: usize = 12;
    let (points, colour) = (&series.points, colour(series));
    let line: Vec<_> = thinned(figure, points, 400.0).chain(points.last().copied()).collect();
    plane.draw(&PathElement::new(line, stroke(colour, 2.0)))?;
    if let Some(stretch) = series.timeouts.filter(|[from, to]| from != to) {
        plane.draw(&PathElement::new(stretch, stroke(colour, 2.5)))?;
    }
    let marked = points.iter().rev().step_by(points.len().div_ceil(MARKERS).max(1)).copied();
    let marked = marked.chain(series.timeouts.map(|[_, end]| end));
    marked.into_iter().try_for_each(|at| mark(plane, at, marker(series, 4.5), colour))
}

fn legend<B: DrawingBackend>(figure: &Figure, area: &DrawingArea<B, Shift>, lift: f64) -> Drawn<B> {
    let Legend { text_size, column_width, columns, .. } = Legend::of(figure);
    let left = (f64::from(plot_size(figure).0) - column_width * columns as f64 + LEGEND_GAP) / 2.0;
    for (index, series) in figure.series.iter().enumerate() {
        let (row, column) = ((index / columns) as f64 + 0.5, (index % columns) as f64);
        let at = (px(left + column_width * column + 12.0), px(row * f64::from(LEGEND_ROW)));
        if !figure.is_scatter {
            area.draw(&PathElement::new(
                [(at.0 - px(12.0), at.1), (at.0 + px(12.0), at.1)],
                stroke(colour(series), 2.0),
            ))?;
        }
        area.draw(
            &(EmptyElement::at(at) + Polygon::new(marker(series, 4.5), colour(series).filled())),
        )?;
        let style = font(text_size).pos(Pos::new(HPos::Left, VPos::Center));
        let start = (at.0 + px(LEGEND_KEY - 12.0), at.1 + px(lift * text_size));
        area.draw_text(&one_line(&series.label), &style, start)?;
    }
    Ok(())
}
