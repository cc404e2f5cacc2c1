//! The meaning of waypoints and invariants, as probes. The state is the number of the segment.

use rustc_hash::FxHashSet;

use super::Sequence;
use super::document::{self, Invariant, Kind, Location, Waypoint};
use crate::frontend::watch::{Action, Probes, Site, SiteKind, Test};
use crate::ir::{self, Body, Construct, FileId, Origin, Pc, Position, Program};
use crate::witness::exchange::Layout;

impl Sequence {
    pub fn probes(&self, layout: &Layout) -> Result<Probes, String> {
        let (mut probes, last) = (Probes::new(), self.segments.len() as u32 - 1);
        if last == 0 {
            // A constructor runs before the start.
            let target = layout.on_line(file(&self.target, layout)?, self.target.line);
            for site in target.filter_map(|(site, _)| layout.begin_of(site)).chain(layout.start()) {
                probes.entry(site).or_default().always = vec![Action::Signal(0)];
            }
        }
        for (state, segment) in (0..).zip(&self.segments) {
            let onward =
                if state + 1 == last { Action::Signal(last) } else { Action::Go(state + 1) };
            // What is to be avoided is looked at first, so it is wrapped around the rest.
            for waypoint in segment.iter().rev() {
                let (sites, test) = meaning(waypoint, layout)
                    .map_err(|cause| format!("segment {}: {cause}", state + 1))?;
                for site in sites {
                    let actions = &mut probes.entry(site).or_default().by_state;
                    let (then, otherwise) = match waypoint.action {
                        document::Action::Follow => (onward.clone(), Action::Stop),
                        _ => (Action::Stop, actions.remove(&state).unwrap_or(Action::Stay)),
                    };
                    actions.insert(state, test.clone().choose(then, otherwise));
                }
            }
        }
        Ok(probes)
    }

    /// The instructions at which the violation may happen: those of the statement that the target
    /// points at or into. Without a column, that is the first on the line with those nested in it.
    pub fn targets(
        &self,
        layout: &Layout,
        program: &Program,
    ) -> Result<FxHashSet<ir::Location>, String> {
        let (file, Location { line, column, .. }) = (file(&self.target, layout)?, &self.target);
        if layout.on_line(file, *line).next().is_none() {
            return Err(format!("the target, {}, is in no statement", describe(&self.target)));
        }
        let functions = program.numbered_functions().filter(|(_, f)| f.body == Body::Source);
        let code = functions.flat_map(|(function, code)| {
            let edges = (0..).map(Pc).zip(&code.code);
            edges.map(move |(pc, edge)| (ir::Location { function, pc }, edge.origin))
        });
        let code: Vec<_> =
            code.filter(|(_, origin)| !origin.is_probe && origin.start.file == file).collect();
        let origins = || code.iter().map(|(_, origin)| origin);
        let first =
            origins().filter(|o| o.statement.line == *line && o.construct == Construct::Statement);
        let statements: FxHashSet<Position> =
            match (column, first.min_by_key(|origin| origin.statement)) {
                (&Some(column), _) => {
                    let at = Position { file, line: *line, column };
                    let has = |o: &&Origin| {
                        o.statement == at || o.step == at || (o.start..=o.end).contains(&at)
                    };
                    origins().filter(has).map(|origin| origin.statement).max().into_iter().collect()
                }
                (None, Some(first)) => {
                    let is_nested = |at: &Position| at.line == *line && *at <= first.end;
                    origins().map(|origin| origin.statement).filter(is_nested).collect()
                }
                (None, None) => {
                    let has =
                        |origin: &&Origin| (origin.start.line..=origin.end.line).contains(line);
                    origins().filter(has).map(|origin| origin.statement).max().into_iter().collect()
                }
            };
        let places = code.iter().filter(|(_, origin)| statements.contains(&origin.statement));
        Ok(places.map(|(at, _)| *at).collect())
    }
}

/// The probes that check invariants, or else the kind of one that heapmark does not check.
pub fn invariant_probes(
    invariants: &[Invariant],
    layout: &Layout,
) -> Result<Result<Probes, String>, String> {
    let mut probes = Probes::new();
    for Invariant { kind, location, value, format } in invariants {
        let (wanted, what) = match (kind.as_str(), format.as_deref()) {
            ("loop_invariant", None | Some("c_expression")) => (SiteKind::LoopHead, "loop"),
            ("location_invariant", None | Some("c_expression")) => {
                (SiteKind::Statement, "statement")
            }
            (kind, format) => return Ok(Err(format!("a {kind} as {}", format.unwrap_or("C")))),
        };
        for site in find(location, layout, what, |site| site.kind == wanted)? {
            let check = Test::Holds(value.as_str().into()).choose(Action::Stay, Action::Fail);
            probes.entry(site).or_default().always.push(check);
        }
    }
    Ok(Ok(probes))
}

/// Where a waypoint is, and when an execution passes it.
fn meaning(waypoint: &Waypoint, layout: &Layout) -> Result<(Vec<usize>, Test), String> {
    let value = waypoint.constraint.as_ref().map(|constraint| constraint.value.trim());
    let holds = value.map_or(Test::All(Vec::new()), |value| Test::Holds(value.into()));
    let find = |what, fits: &dyn Fn(&SiteKind) -> bool| {
        find(&waypoint.location, layout, what, |site| fits(&site.kind))
    };
    Ok(match (waypoint.kind, value.unwrap_or_default()) {
        (Kind::Assumption | Kind::Target, _) => {
            (find("statement", &|kind| *kind == SiteKind::Statement)?, holds)
        }
        (Kind::FunctionEnter, _) => {
            (find("call", &|kind| matches!(kind, SiteKind::Enter { .. }))?, Test::All(Vec::new()))
        }
        (Kind::FunctionReturn, _) => {
            let fits = |kind: &SiteKind| matches!(kind, SiteKind::Return { has_value, .. } if *has_value || value.is_none());
            (find(if value.is_some() { "call with a result" } else { "call" }, &fits)?, holds)
        }
        (Kind::Branching, truth) if let Ok(truth) = truth.to_lowercase().parse() => {
            (find("`if`, loop or `?`", &|kind| *kind == SiteKind::Condition)?, Test::Is(truth))
        }
        (Kind::Branching, case) => {
            let test = match case.parse() {
                Ok(number) => Test::Case(number),
                Err(_) if case == "default" => Test::Default,
                Err(_) => {
                    return Err(format!("`{case}` is not true, false, default or an integer"));
                }
            };
            (find("`switch`", &|kind| *kind == SiteKind::Switch)?, test)
        }
    })
}

/// The fitting site that a location points at, or else into; without a column, the first on the
/// line. A macro puts several at one place, of which only the outermost statement counts.
fn find(
    location: &Location,
    layout: &Layout,
    what: &str,
    fits: impl Fn(&Site) -> bool,
) -> Result<Vec<usize>, String> {
    let (file, line) = (file(location, layout)?, location.line);
    let fitting = layout.on_line(file, line).filter(|(_, site)| fits(site));
    let sites = || fitting.clone().map(|(_, site)| site);
    let here = || sites().map(|site| site.at).filter(|at| at.line == line);
    let at = match location.column.map(|column| Position { file, line, column }) {
        Some(at) => here().find(|other| *other == at).or_else(|| {
            let around = sites().filter(|site| (site.extent.start..=site.extent.end).contains(&at));
            around.max_by_key(|site| site.extent.start).map(|site| site.at)
        }),
        None => here().min().or_else(|| {
            sites().filter(|site| site.extent.start.line == line).map(|site| site.at).min()
        }),
    };
    let at = at.ok_or_else(|| format!("there is no {what} at {}", describe(location)))?;
    let found = fitting.clone().filter(|(_, site)| site.at == at);
    let mut found: Vec<_> = found.map(|(index, _)| index).collect();
    if sites().any(|site| site.kind == SiteKind::Statement) {
        found.dedup_by_key(|site| layout.begin_of(*site));
    }
    Ok(found)
}

fn file(location: &Location, layout: &Layout) -> Result<FileId, String> {
    let Some(name) = &location.file_name else { return Ok(layout.main_file()) };
    layout.file(name).ok_or_else(|| format!("{name} is no file of the program"))
}

fn describe(Location { file_name, line, column, .. }: &Location) -> String {
    let column = column.map(|column| format!(":{column}")).unwrap_or_default();
    format!("{}:{line}{column}", file_name.as_deref().unwrap_or("line"))
}
