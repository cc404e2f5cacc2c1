//! `heapmark table`: from result files to output files, with table-generator's flags and file names.

mod writer;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::format::Format;
use super::input::{self, Definition, Source};
use super::table::{self, Counts, Matching, Table};
use super::{Error, Warn, html, plot};
use writer::{Destination, Writer, cannot_write};

const DEFAULT_FOLDER: &str = "results";
const STANDARD_OUTPUT: &str = "-";

/// What to make a table of, and how.
#[derive(Debug, Default, clap::Args)]
pub struct Request {
    /// Result files of heapmark or BenchExec, patterns or folders [default: those in results/]
    #[arg(value_name = "RESULTS")]
    pub results: Vec<PathBuf>,
    /// A table definition, which gives columns and may name the result files
    #[arg(short = 'x', long = "xml", value_name = "FILE")]
    definition: Option<PathBuf>,
    /// The folder for the output, or - for standard output [default: that of the input]
    #[arg(short, long = "outputpath", value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// The start of the output files' names
    #[arg(short, long)]
    name: Option<String>,
    /// What to write; may be repeated [default: html and csv]
    #[arg(short, long = "format", value_name = "FORMAT", value_delimiter = ',')]
    formats: Vec<Format>,
    #[command(flatten)]
    table: table::Options,
    /// Keep only the tasks of this category; may be repeated
    #[arg(long = "category", value_name = "NAME")]
    categories: Vec<String>,
    /// Write no second table of the tasks on which the result sets differ
    #[arg(long)]
    no_diff: bool,
    /// Leave out result files of benchmarks that were interrupted or failed
    #[arg(long)]
    ignore_erroneous_benchmarks: bool,
    /// Leave the single runs out of Markdown, LaTeX and the terminal
    #[arg(long)]
    summary_only: bool,
    /// Leave the measurements of a whole execution out of statistics-tex
    #[arg(long)]
    no_summary_row: bool,
    #[command(flatten)]
    page: html::Options,
    /// What the plot files show
    #[arg(long, value_name = "METRIC", value_enum, default_value_t)]
    plot: plot::Metric,
    /// Print the number of regressions, and of correct, wrong and undecided runs
    #[arg(short, long)]
    dump: bool,
    /// With --dump, count no timeout of a task that has timed out before
    #[arg(long)]
    ignore_flapping_timeout_regressions: bool,
}

/// Writes what is asked for, and returns the files. What is not for a file goes to `stdout`.
pub fn generate(
    request: &Request,
    stdout: &mut dyn Write,
    warn: Warn,
) -> Result<Vec<PathBuf>, Error> {
    let formats = request.formats()?;
    let definition =
        request.definition.as_deref().map(|file| Definition::read(file, warn)).transpose()?;
    let Definition { sources: listed, columns, diff_columns } = definition.unwrap_or_default();
    let is_listed = listed.is_some();
    let sources = match listed {
        Some(_) if !request.results.is_empty() => {
            return Err(Error::Usage(
                "the table definition names its result files, so give no others".into(),
            ));
        }
        Some(sources) => sources,
        None => request
            .result_files()?
            .into_iter()
            .map(|file| Source::single(file, None, &columns))
            .collect(),
    };
    let destination = Destination::of(request, &sources);
    let sources = input::load(sources, request.ignore_erroneous_benchmarks, warn)?;

    // table-generator's formats have a run set for each file. The others are for people, who want
    // one for each configuration.
    let by_file = request.build(&sources, Matching::ByPath, warn)?;
    let joined = if is_listed { sources.clone() } else { input::join_categories(&sources) };
    let is_different = by_file.is_disjoint || joined.len() < sources.len();
    let is_compatible = |format: &Format| matches!(format, Format::Csv | Format::StatisticsTex);
    let by_configuration = (is_different && !formats.iter().all(is_compatible))
        .then(|| request.build(&joined, Matching::AllowMoves, warn))
        .transpose()?;

    let writer = Writer { request, destination: &destination, diff_columns: &diff_columns };
    let table_for =
        |format| by_configuration.as_ref().filter(|_| !is_compatible(format)).unwrap_or(&by_file);
    let jobs = formats.iter().flat_map(|format| writer.jobs(table_for(format), *format)).collect();
    let files = writer.run(jobs, stdout, warn)?;
    if request.dump {
        let counts = Counts::of(&by_file.whole(""), request.ignore_flapping_timeout_regressions);
        write!(stdout, "{counts}").map_err(cannot_write(Path::new("to standard output")))?;
    }
    Ok(files)
}

/// Writes the page of the result files of one folder into that folder, and returns where it is.
pub fn write_page(results: &[PathBuf], name: &str, warn: Warn) -> Result<PathBuf, Error> {
    let request = Request {
        results: results.to_vec(),
        name: Some(name.to_owned()),
        formats: vec![Format::Html],
        no_diff: true,
        ..Request::default()
    };
    Ok(generate(&request, &mut io::sink(), warn)?.remove(0))
}

impl Request {
    fn build<'s>(
        &self,
        sources: &'s [Source],
        matching: Matching,
        warn: Warn,
    ) -> Result<Table<'s>, Error> {
        let mut table = Table::build(sources, &self.table, matching, warn);
        table.keep_categories(&self.categories)?;
        Ok(table)
    }

    fn is_for_stdout(&self) -> bool {
        self.output.as_deref() == Some(Path::new(STANDARD_OUTPUT))
    }

    fn formats(&self) -> Result<Vec<Format>, Error> {
        let mut formats = Vec::new();
        for &format in
            if self.formats.is_empty() { &[Format::Html, Format::Csv] } else { &self.formats[..] }
        {
            if self.is_for_stdout() && matches!(format, Format::Svg | Format::Png) {
                return Err(Error::Usage(
                    "plots are several files, so -o must name a folder".into(),
                ));
            }
            formats.extend((!formats.contains(&format)).then_some(format));
        }
        Ok(formats)
    }

    fn result_files(&self) -> Result<Vec<PathBuf>, Error> {
        if self.results.is_empty() {
            let folder = self
                .output
                .as_deref()
                .filter(|_| !self.is_for_stdout())
                .unwrap_or(Path::new(DEFAULT_FOLDER));
            let found = input::find(folder).ok().filter(|_| self.definition.is_none());
            return found
                .ok_or_else(|| Error::Usage("name the result files to make a table of".into()));
        }
        let found: Result<Vec<_>, _> =
            self.results.iter().map(|argument| input::find(argument)).collect();
        Ok(found?.concat())
    }
}
