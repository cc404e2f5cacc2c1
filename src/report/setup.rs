//! How run sets were measured: their tools, limits and machines, and where those differ.

use std::collections::BTreeSet;

use super::document::Section;
use super::grid::{Grid, Heading};
use super::table::{RunSet, Sheet};
use super::units::in_millions;
use crate::results::Header;

/// One fact of how a run set was measured.
pub struct Fact {
    pub name: &'static str,
    /// Whether times and verdicts can be compared only if this is the same.
    pub affects_results: bool,
    values: fn(&Header) -> Vec<String>,
}

impl Fact {
    /// Empty if the files do not say. The order in which a file lists its machines means nothing.
    pub fn of(&self, run_set: &RunSet) -> String {
        run_set.attribute(|header| BTreeSet::from_iter((self.values)(header)))
    }
}

const fn fact(
    name: &'static str,
    affects_results: bool,
    values: fn(&Header) -> Vec<String>,
) -> Fact {
    Fact { name, affects_results, values }
}

fn megabytes(size: &str) -> String {
    in_millions(size, "B")
}

/// BenchExec adds its Python's C library, as in `Linux-6.1-x86_64-with-glibc2.36`; heapmark does not.
fn kernel(system: &str) -> String {
    system.split_once("-with-").map_or(system, |(kernel, _)| kernel).to_owned()
}

pub const FACTS: [Fact; 15] = [
    fact("Tool", false, |header| vec![format!("{} {}", header.tool, header.version).trim().into()]),
    fact("Benchmark", false, |header| {
        vec![header.display_name.as_ref().unwrap_or(&header.benchmark).clone()]
    }),
    fact("Description", false, |header| Vec::from_iter(header.description.clone())),
    fact("Options", false, |header| Vec::from_iter(header.options.clone())),
    fact("Date", false, |header| vec![header.date.clone()]),
    fact("Ended with error", false, |header| Vec::from_iter(header.error.clone())),
    fact("Time limit", true, |header| {
        Vec::from_iter(header.cpu_time_limit().map(|limit| format!("{} s", limit.as_secs_f64())))
    }),
    fact("Memory limit", true, |header| {
        Vec::from_iter(header.memory_limit.as_deref().map(megabytes))
    }),
    fact("Cores per run", true, |header| Vec::from_iter(header.cpu_cores.clone())),
    fact("Host", true, |header| {
        header.systems.iter().filter_map(|system| system.hostname.clone()).collect()
    }),
    fact("CPU", true, |header| {
        header
            .systems
            .iter()
            .map(|system| format!("{}, {} cores", system.cpu_model, system.cpu_cores))
            .collect()
    }),
    fact("CPU frequency", false, |header| {
        header
            .systems
            .iter()
            .filter_map(|system| Some(in_millions(system.cpu_frequency.as_deref()?, "Hz")))
            .collect()
    }),
    fact("Turbo boost", true, |header| {
        header
            .systems
            .iter()
            .filter_map(|system| Some(if system.turbo_boost? { "on" } else { "off" }.into()))
            .collect()
    }),
    fact("RAM", true, |header| {
        header.systems.iter().map(|system| megabytes(&system.ram)).collect()
    }),
    fact("System", true, |header| header.systems.iter().map(|system| kernel(&system.os)).collect()),
];

/// The tools, limits and machines of the run sets, side by side.
pub fn section(sheet: &Sheet) -> Section {
    let run_sets = &sheet.table.run_sets;
    let labels = run_sets.iter().map(|run_set| run_set.label.as_str());
    let columns = [""].into_iter().chain(labels).map(|title| Heading::text("", title)).collect();
    let row = |fact: &Fact| {
        [fact.name.to_owned()]
            .into_iter()
            .chain(run_sets.iter().map(|run_set| fact.of(run_set)))
            .collect()
    };
    let rows = FACTS
        .iter()
        .map(row)
        .filter(|row: &Vec<String>| row[1..].iter().any(|cell| !cell.is_empty()));
    Section { title: "Setup".into(), grid: Grid { columns, sections: vec![rows.collect()] } }
}

/// The names of the limits and facts of the machines that are not the same for all run sets.
pub fn unequal_conditions(sheet: &Sheet) -> Vec<&'static str> {
    let run_sets = &sheet.table.run_sets;
    let differs = |fact: &&Fact| run_sets.iter().any(|set| fact.of(set) != fact.of(&run_sets[0]));
    FACTS.iter().filter(|fact| fact.affects_results).filter(differs).map(|fact| fact.name).collect()
}
