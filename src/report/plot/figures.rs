//! What each kind of plot shows. A run that has no answer has no meaningful time either, so it is
//! never among the values: it stands in a lane at the edge. An axis still reaches as far as the
//! timeouts did, so that their lane begins at the limit.

use super::axis::Axis;
use crate::report::table::Sheet;
use crate::results::{Category, Run, Status};

/// What a plot measures.
#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Metric {
    #[default]
    Cputime,
    Walltime,
    Memory,
}

impl Metric {
    fn title(self) -> &'static str {
        match self {
            Self::Cputime => "CPU time (s)",
            Self::Walltime => "Wall time (s)",
            Self::Memory => "Memory (MB)",
        }
    }

    fn of(self, run: &Run) -> Option<f64> {
        match self {
            Self::Cputime => run.cpu_time().map(|time| time.as_secs_f64()),
            Self::Walltime => run.wall_time().map(|time| time.as_secs_f64()),
            Self::Memory => run.memory().map(|bytes| bytes as f64 / 1e6),
        }
    }
}

/// The style of the scattered tasks with an incorrect answer, which must stand out.
pub const INCORRECT: usize = 1;

/// A point, as positions on the two axes.
pub type Point = (f64, f64);

pub struct Figure {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// A scatter plot is square, with loose points and diagonals; in the others, points are joined.
    pub is_scatter: bool,
}

pub struct Series {
    pub label: String,
    /// Chooses the colour and the marker.
    pub style: usize,
    pub points: Vec<Point>,
    /// The stretch of the lane that its timeouts take.
    pub timeouts: Option<[Point; 2]>,
}

/// The plots of a sheet, each with its part of a file name. The first run set is scattered against each other one.
pub fn plots(sheet: &Sheet, metric: Metric) -> Vec<(String, Figure)> {
    let count = sheet.table.run_sets.len();
    let scatter_name =
        |other| if count == 2 { "scatter".into() } else { format!("scatter-1-{}", other + 1) };
    let scatters =
        (1..count).map(|other| (scatter_name(other), scatter(sheet, metric, [0, other])));
    let quantiles = [
        ("quantile".into(), quantile(sheet, metric)),
        ("score-quantile".into(), score_quantile(sheet, metric)),
    ];
    quantiles.into_iter().chain(scatters).collect()
}

/// The correct runs of a run set from the cheapest to the dearest, and what the others come to.
struct Curve<'s> {
    label: &'s str,
    /// The value and the points of each that was measured.
    correct: Vec<(f64, i64)>,
    /// The number of all, measured or not.
    solved: usize,
    score: i64,
    /// The points of the wrong answers.
    penalty: i64,
    timeouts: usize,
}

fn curves<'s>(sheet: &'s Sheet, metric: Metric) -> (Vec<Curve<'s>>, Axis) {
    let curves = sheet.table.run_sets.iter().enumerate().map(|(index, run_set)| {
        let runs = || sheet.entries(index).map(|entry| entry.run);
        let correct = runs().filter(|run| run.category == Category::Correct);
        let solved = correct.clone().count();
        let mut correct: Vec<_> =
            correct.filter_map(|run| Some((metric.of(run)?, run.score()))).collect();
        correct.sort_by(|a, b| a.0.total_cmp(&b.0));
        let timeouts = runs().filter(|run| run.status.is_timeout()).count();
        Curve {
            label: &run_set.label,
            correct,
            solved,
            score: runs().map(Run::score).sum(),
            penalty: runs().map(|run| run.score().min(0)).sum(),
            timeouts,
        }
    });
    let curves: Vec<_> = curves.collect();
    let values = curves.iter().flat_map(|curve| &curve.correct).map(|run| run.0);
    let entries = sheet.rows.iter().flat_map(|row| row.entries.iter().flatten());
    let limits = entries.filter(|entry| entry.run.status.is_timeout());
    let limits = limits.filter_map(|entry| metric.of(entry.run));
    let mut axis = Axis::logarithmic(metric.title(), values.chain(limits));
    if curves.iter().any(|curve| curve.timeouts > 0) {
        axis.add_lane("timeout");
    }
    (curves, axis)
}

/// The stretch between two ends that the timeouts of a curve take, on its own track of the lane.
fn timeouts(curves: &[Curve], index: usize, y: &Axis, ends: [f64; 2]) -> Option<[Point; 2]> {
    let track = y.track(index, curves.len());
    (curves[index].timeouts > 0).then(|| ends.map(|x| (x, track)))
}

fn quantile(sheet: &Sheet, metric: Metric) -> Figure {
    let (curves, y) = curves(sheet, metric);
    let series = curves.iter().enumerate().map(|(style, curve)| {
        let points = curve
            .correct
            .iter()
            .zip(1..)
            .map(|(&(value, _), rank)| (f64::from(rank), y.position(value)));
        let solved = curve.solved;
        Series {
            label: format!("{} ({solved} correct)", curve.label),
            style,
            points: points.collect(),
            timeouts: timeouts(
                &curves,
                style,
                &y,
                [solved, solved + curve.timeouts].map(|x| x as f64),
            ),
        }
    });
    let series = series.collect();
    let longest = curves.iter().map(|curve| curve.solved + curve.timeouts).max().unwrap_or(0);
    let x = Axis::linear("Correct results, cheapest first", 0.0, longest as f64);
    Figure { x, y, series, is_scatter: false }
}

/// Each curve starts at the points that its wrong answers cost, and so ends at its score.
/// Timeouts earn nothing, so they all stand above that end.
fn score_quantile(sheet: &Sheet, metric: Metric) -> Figure {
    let (curves, y) = curves(sheet, metric);
    let series = curves.iter().enumerate().map(|(style, curve)| {
        let points = curve.correct.iter().scan(curve.penalty, |score, &(value, points)| {
            *score += points;
            Some((*score as f64, y.position(value)))
        });
        Series {
            label: format!("{} (score {}, {} timed out)", curve.label, curve.score, curve.timeouts),
            style,
            points: points.collect(),
            timeouts: timeouts(&curves, style, &y, [curve.score as f64; 2]),
        }
    });
    let series = series.collect();
    let low = curves.iter().map(|curve| curve.penalty).min().unwrap_or(0);
    let x = Axis::linear(
        "Accumulated score",
        low as f64,
        curves.iter().map(|curve| curve.score).max().unwrap_or(0) as f64,
    );
    Figure { x, y, series, is_scatter: false }
}

fn scatter(sheet: &Sheet, metric: Metric, run_sets: [usize; 2]) -> Figure {
    let pairs: Vec<_> = sheet
        .rows
        .iter()
        .filter_map(|row| Some([row.run(run_sets[0])?, row.run(run_sets[1])?]))
        .collect();
    let is_undecided =
        |run: &Run| matches!(run.category, Category::Unknown | Category::Error | Category::Aborted);
    let spanned =
        pairs.iter().flatten().filter(|run| !is_undecided(run) || run.status.is_timeout());
    let mut axis = Axis::logarithmic("", spanned.filter_map(|run| metric.of(run)));
    let runs = || pairs.iter().flatten();
    let timeout = runs().any(|run| run.status.is_timeout()).then(|| axis.add_lane("timeout"));
    let unknown = runs()
        .any(|run| is_undecided(run) && !run.status.is_timeout())
        .then(|| axis.add_lane("unknown"));
    let position = |run: &Run| match run.status {
        Status::Timeout(_) => timeout,
        _ if is_undecided(run) => unknown,
        _ => metric.of(run).map(|value| axis.position(value)),
    };
    let mut kinds = [
        ("both answer", 0),
        ("only one answers", 2),
        ("neither answers", 4),
        ("an incorrect answer", INCORRECT),
    ]
    .map(|(label, style)| Series {
        label: label.into(),
        style,
        points: Vec::new(),
        timeouts: None,
    });
    for pair in &pairs {
        let is_wrong = pair.iter().any(|run| run.category == Category::Wrong);
        let kind = if is_wrong { 3 } else { pair.iter().filter(|run| is_undecided(run)).count() };
        kinds[kind].points.extend(position(pair[0]).zip(position(pair[1])));
    }
    kinds.iter_mut().for_each(|kind| kind.label += &format!(" ({})", kind.points.len()));
    let [x, y] = run_sets.map(|index| {
        let mut axis = axis.clone();
        axis.title = format!("{}: {}", sheet.table.run_sets[index].label, metric.title());
        axis
    });
    Figure {
        x,
        y,
        series: kinds.into_iter().filter(|kind| !kind.points.is_empty()).collect(),
        is_scatter: true,
    }
}
