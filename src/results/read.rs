//! Reads result XML, ours and that of any BenchExec version, plain or compressed, one run at a time.
//! A file that ends early is an error, never a shorter list of runs.

mod elements;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use quick_xml::events::Event;

use super::{Header, Run, Values};
use elements::State;

/// The contents of one result file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ResultSet {
    /// The file.
    pub path: PathBuf,
    /// What holds for all runs.
    pub header: Header,
    /// The runs, in the file's order.
    pub runs: Vec<Run>,
    /// Measurements of the execution as a whole.
    pub totals: Values,
}

impl ResultSet {
    /// Reads a result file of heapmark or BenchExec: plain XML, gzip or bzip2.
    ///
    /// ```no_run
    /// use heapmark::{ResultSet, Tally};
    ///
    /// let set = ResultSet::load("results/demo.results.xml.bz2")?;
    /// let tally: Tally = set.runs.iter().collect();
    /// println!("{}: {} correct, {} points", set.header.tool, tally.correct(), tally.score);
    /// # Ok::<(), heapmark::ReadError>(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let mut reader = ResultReader::open(path.as_ref())?;
        let mut runs = Vec::new();
        while let Some(run) = reader.next_run().map_err(|cause| reader.fault(cause))? {
            runs.push(run);
        }
        Ok(Self {
            path: reader.path,
            header: reader.state.header,
            runs,
            totals: reader.state.totals,
        })
    }
}

/// Why a result file could not be read. It displays with the file's name and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct ReadError {
    path: PathBuf,
    line: Option<usize>,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("cannot read the result file: {0}")]
    Io(#[from] io::Error),
    #[error("not a valid result file: {0}")]
    Xml(quick_xml::Error),
    #[error("the result file is truncated: it ends before </result>")]
    Truncated,
    #[error("not a result file: it has no <result> element")]
    NoRoot,
    #[error("not a result file but a table definition; pass it to `heapmark table` with -x")]
    TableDefinition,
    #[error("not a result file: its root element is <{0}>, not <result>")]
    Foreign(String),
    #[error("more follows the end of the results; give each result file by itself")]
    SecondRoot,
    #[error("a run has no name")]
    Nameless,
    #[error("the expected verdict `{0}` is none of true, false and false(PROPERTY)")]
    Expected(String),
}

impl From<quick_xml::Error> for Cause {
    fn from(error: quick_xml::Error) -> Self {
        use quick_xml::Error::{Io, Syntax};
        match error {
            Io(error) if ends_early(&error) => Self::Truncated,
            Io(error) => Self::Io(io::Error::new(error.kind(), error)),
            Syntax(error) if error != quick_xml::errors::SyntaxError::InvalidBangMarkup => {
                Self::Truncated
            }
            error => Self::Xml(error),
        }
    }
}

fn ends_early(error: &io::Error) -> bool {
    let bzip2 = error.get_ref().and_then(|inner| inner.downcast_ref::<mibz2::Error>());
    error.kind() == io::ErrorKind::UnexpectedEof
        || bzip2.is_some_and(|error| matches!(error.kind, mibz2::ErrorKind::Truncated))
}

/// The runs of a result file, one at a time.
struct ResultReader {
    path: PathBuf,
    xml: quick_xml::Reader<Box<dyn BufRead + Send>>,
    buffer: Vec<u8>,
    state: State,
}

impl ResultReader {
    /// Opens a result file. Nothing of it is checked until a run is asked for.
    fn open(path: &Path) -> Result<Self, ReadError> {
        let text = decompress(path).map_err(|error| ReadError {
            path: path.into(),
            line: None,
            cause: error.into(),
        })?;
        let xml = quick_xml::Reader::from_reader(text);
        Ok(Self { path: path.into(), xml, buffer: Vec::new(), state: State::default() })
    }

    fn next_run(&mut self) -> Result<Option<Run>, Cause> {
        loop {
            self.buffer.clear();
            let state = &mut self.state;
            let run = match self.xml.read_event_into(&mut self.buffer)? {
                Event::Start(tag) => state.enter(&tag).map(|()| None)?,
                Event::Empty(tag) => state.enter(&tag).map(|()| state.leave())?,
                Event::End(_) => state.leave(),
                Event::Text(text) => state.append(|| Ok(text.xml10_content())).map(|()| None)?,
                Event::CData(text) => state.append(|| Ok(text.xml10_content())).map(|()| None)?,
                Event::GeneralRef(name) => state.append(|| resolve(&name)).map(|()| None)?,
                Event::Eof if !state.has_root => return Err(Cause::NoRoot),
                Event::Eof if state.is_inside_root() => return Err(Cause::Truncated),
                Event::Eof => return Ok(None),
                _ => None,
            };
            if run.is_some() {
                return Ok(run);
            }
        }
    }

    fn fault(&self, cause: Cause) -> ReadError {
        ReadError { path: self.path.clone(), line: self.line(), cause }
    }

    /// The line that the reader has reached. Only errors need it, so the file is read again for it.
    fn line(&self) -> Option<usize> {
        let before = decompress(&self.path).ok()?.take(self.xml.buffer_position());
        before
            .split(b'\n')
            .try_fold(0, |lines, line| line.ok().map(|_| lines + 1))
            .filter(|&line| line > 0)
    }
}

fn decompress(path: &Path) -> io::Result<Box<dyn BufRead + Send>> {
    const BUFFER: usize = 1 << 16;
    let mut file = BufReader::with_capacity(BUFFER, File::open(path)?);
    Ok(match file.fill_buf()? {
        // With libbzip2's algorithm, unpacking would take three quarters of the time of a table.
        [b'B', b'Z', b'h', ..] => {
            Box::new(BufReader::with_capacity(BUFFER, mibz2::BzReader::parallel(file, 1)))
        }
        [0x1f, 0x8b, ..] => {
            Box::new(BufReader::with_capacity(BUFFER, flate2::bufread::MultiGzDecoder::new(file)))
        }
        _ => Box::new(file),
    })
}

fn resolve(reference: &str) -> Result<Cow<'static, str>, quick_xml::Error> {
    Ok(quick_xml::escape::unescape(&format!("&{reference};"))?.into_owned().into())
}
