//! Names the output files of `heapmark table`, and writes each sheet in its format.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{DEFAULT_FOLDER, Request};
use crate::report::format::{Format, csv, json, latex, markdown, terminal, tex_macros};
use crate::report::input::{self, Source};
use crate::report::table::{Sheet, Table};
use crate::report::{Error, Warn, document, html, plot};
use crate::task::paths::directory_of;

/// Where output files go, and what they are called.
pub struct Destination {
    folder: PathBuf,
    name: String,
    /// The table of a single file is called `name.html`, not `name.table.html`.
    is_single: bool,
}

impl Destination {
    pub fn of(request: &Request, sources: &[Source<PathBuf>]) -> Self {
        let files = sources.iter().flat_map(|source| &source.parts).map(|part| part.file.as_path());
        let inputs: Vec<_> =
            request.definition.as_deref().map_or_else(|| files.collect(), |file| vec![file]);
        let shared = Some(directory_of(inputs[0]))
            .filter(|&first| inputs.iter().all(|file| directory_of(file) == first));
        let folder = match &request.output {
            _ if request.is_for_stdout() => Path::new(""),
            output => output.as_deref().or(shared).unwrap_or(Path::new(DEFAULT_FOLDER)),
        };
        let name = request.name.clone().unwrap_or_else(|| match inputs.as_slice() {
            [only] => input::stem(only),
            _ => jiff::ZonedDateTime::now().strftime("results.%Y-%m-%d_%H-%M-%S").to_string(),
        });
        Self {
            folder: folder.to_owned(),
            name,
            is_single: inputs.len() == 1 && request.definition.is_none(),
        }
    }

    fn file(&self, kind: &str, format: Format) -> PathBuf {
        let kind =
            if self.is_single && kind == "table" { String::new() } else { format!(".{kind}") };
        self.folder.join(format!("{}{kind}.{}", self.name, format.extension()))
    }
}

/// One sheet in one format.
pub struct Job<'t> {
    sheet: Sheet<'t>,
    format: Format,
    is_diff: bool,
}

pub struct Writer<'r> {
    pub request: &'r Request,
    pub destination: &'r Destination,
    pub diff_columns: &'r [String],
}

pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Write { path: path.to_owned(), cause }
}

impl Writer<'_> {
    pub fn jobs<'t>(&self, table: &'t Table, format: Format) -> impl Iterator<Item = Job<'t>> {
        let name = &self.destination.name;
        // One stream can hold only one page or JSON document, and a second summary there would only confuse.
        let has_diff = match format {
            Format::Csv | Format::StatisticsTex => true,
            Format::Html | Format::Markdown | Format::Latex | Format::Json => {
                !self.request.is_for_stdout()
            }
            Format::Terminal | Format::Svg | Format::Png => false,
        };
        let diff = (has_diff && !self.request.no_diff)
            .then(|| table.differences(name, self.diff_columns))
            .flatten();
        let whole = Job { sheet: table.whole(name), format, is_diff: false };
        [whole].into_iter().chain(diff.map(|sheet| Job { sheet, format, is_diff: true }))
    }

    pub fn run(
        &self,
        jobs: Vec<Job>,
        stdout: &mut dyn Write,
        warn: Warn,
    ) -> Result<Vec<PathBuf>, Error> {
        if jobs.iter().all(|job| job.sheet.rows.is_empty()) {
            warn(
                if self.request.table.common {
                    "no task is in every result set"
                } else {
                    "the table has no rows"
                }
                .into(),
            );
        }
        let is_printed = |job: &Job| job.format == Format::Terminal || self.request.is_for_stdout();
        let (printed, saved): (Vec<_>, Vec<_>) = jobs.into_iter().partition(is_printed);
        for job in &printed {
            self.write(job, stdout).map_err(cannot_write(Path::new("to standard output")))?;
        }
        if !saved.is_empty() {
            fs::create_dir_all(&self.destination.folder)
                .map_err(cannot_write(&self.destination.folder))?;
        }
        let files: Result<Vec<_>, _> =
            saved.par_iter().with_max_len(1).map(|job| self.save(job)).collect();
        Ok(files?.concat())
    }

    fn save(&self, job: &Job) -> Result<Vec<PathBuf>, Error> {
        let save = |kind: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            let path = self.destination.file(kind, job.format);
            let file = File::create(&path).map(|file| BufWriter::with_capacity(1 << 16, file));
            file.and_then(|mut out| write(&mut out).and_then(|()| out.flush()))
                .map_err(cannot_write(&path))?;
            Ok(path)
        };
        let draw = match job.format {
            Format::Svg => plot::write_svg,
            Format::Png => plot::write_png,
            _ => {
                return Ok(vec![save(if job.is_diff { "diff" } else { "table" }, &|out| {
                    self.write(job, out)
                })?]);
            }
        };
        let plots = plot::plots(&job.sheet, self.request.plot);
        plots.par_iter().map(|(kind, figure)| save(kind, &|out| draw(figure, out))).collect()
    }

    fn write(&self, Job { sheet, format, is_diff }: &Job, out: &mut dyn Write) -> io::Result<()> {
        let request = self.request;
        let sections = || {
            let runs = (!request.summary_only).then(|| document::runs(sheet));
            document::summary(sheet).into_iter().chain(runs).collect::<Vec<_>>()
        };
        let is_partial = *is_diff
            || request.table.common
            || request.table.correct_only
            || !request.categories.is_empty();
        match format {
            Format::Html => {
                html::write(sheet, &request.page, &self.destination.folder, self.diff_columns, out)
            }
            Format::Csv => csv::write(sheet, out),
            Format::Markdown => markdown::write(&sheet.title, &sections(), out),
            Format::Latex => latex::write(&sheet.title, &sections(), out),
            Format::Terminal => terminal::write(&sheet.title, &sections(), out),
            Format::StatisticsTex => {
                tex_macros::write(sheet, !is_partial && !request.no_summary_row, out)
            }
            Format::Json => json::write(sheet, out),
            Format::Svg | Format::Png => unreachable!("plots are only saved"),
        }
    }
}
