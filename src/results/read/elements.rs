//! What the elements of result XML mean. They are taken in one by one, in the file's order.

use std::borrow::Cow;

use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;

use super::Cause;
use crate::results::{Category, Expected, Header, Run, Status, SystemInfo, Values};

/// The elements whose contents matter. Any other is `Skipped`, with all that it contains.
#[derive(Clone, Copy)]
enum Element {
    Root,
    Description,
    Columns,
    System,
    Variable,
    Run,
    Skipped,
}

#[derive(Default)]
pub(super) struct State {
    pub has_root: bool,
    open: Vec<Element>,
    pub header: Header,
    pub totals: Values,
    run: Run,
    /// The current run's values; each run gets a copy with no spare capacity.
    values: Values,
    category: Option<Category>,
}

impl State {
    pub fn is_inside_root(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn enter(&mut self, tag: &BytesStart) -> Result<(), Cause> {
        let element = match (self.open.last(), tag.name().0) {
            (Some(Element::Run), "column") => self.run_column(tag).map(|()| Element::Skipped)?,
            (Some(Element::Root), "run" | "sourcefile") => {
                self.start_run(tag).map(|()| Element::Run)?
            }
            (Some(Element::Root), "description") => Element::Description,
            (Some(Element::Root), "columns") => Element::Columns,
            (Some(Element::Root), "column") => {
                let (title, value, hidden) = column(tag)?;
                self.totals.add(&title, value, hidden);
                Element::Skipped
            }
            (Some(Element::Columns), "column") => {
                let (title, ..) = column(tag)?;
                if !matches!(&*title, Run::STATUS | "cputime" | "walltime") {
                    self.header.columns.push(title.into());
                }
                Element::Skipped
            }
            (Some(Element::Root), "systeminfo") | (Some(Element::System), _) => self.system(tag)?,
            (Some(_), _) => Element::Skipped,
            (None, _) if self.has_root => return Err(Cause::SecondRoot),
            (None, "result" | "test") => self.root(tag).map(|()| Element::Root)?,
            (None, "table") => return Err(Cause::TableDefinition),
            (None, name) => return Err(Cause::Foreign(name.to_owned())),
        };
        self.open.push(element);
        Ok(())
    }

    /// Ends an element, and returns the run if it was one.
    pub fn leave(&mut self) -> Option<Run> {
        let Element::Run = self.open.pop()? else { return None };
        let mut run = std::mem::take(&mut self.run);
        let unjudged =
            if run.status == Status::NotRun { Category::Aborted } else { Category::Missing };
        run.category = self.category.take().unwrap_or(unjudged);
        run.values = self.values.clone();
        self.values.clear();
        Some(run)
    }

    pub fn append<'a>(
        &mut self,
        text: impl FnOnce() -> Result<Cow<'a, str>, quick_xml::Error>,
    ) -> Result<(), Cause> {
        let variable =
            self.header.systems.last_mut().and_then(|system| system.environment.last_mut());
        match (self.open.last(), variable) {
            (Some(Element::Description), _) => {
                self.header.description.get_or_insert_default().push_str(&text()?)
            }
            (Some(Element::Variable), Some((_, value))) => value.push_str(&text()?),
            _ => {}
        }
        Ok(())
    }

    fn root(&mut self, tag: &BytesStart) -> Result<(), quick_xml::Error> {
        self.has_root = true;
        let header = &mut self.header;
        each_attribute(tag, |key, value| match (key, value.into_owned()) {
            ("benchmarkname", value) => header.benchmark = value,
            ("displayName", value) => header.display_name = Some(value),
            ("name", value) => header.name = Some(value),
            ("block", value) => header.block = Some(value),
            ("date", value) => header.date = value,
            ("starttime", value) => header.start_time = value,
            ("endtime", value) => header.end_time = Some(value),
            ("tool", value) => header.tool = value,
            ("toolmodule", value) => header.tool_module = value,
            ("version", value) => header.version = value,
            ("options", value) => header.options = Some(value),
            ("memlimit", value) => header.memory_limit = Some(value),
            ("timelimit", value) => header.time_limit = Some(value),
            ("cpuCores", value) => header.cpu_cores = Some(value),
            ("generator", value) => header.generator = value,
            ("error", value) => header.error = Some(value),
            _ => {}
        })
    }

    /// Takes in `<systeminfo>` or an element within it.
    fn system(&mut self, tag: &BytesStart) -> Result<Element, quick_xml::Error> {
        let name = tag.name().0;
        if name == "systeminfo" {
            self.header.systems.push(SystemInfo::default());
        }
        let system = self.header.systems.last_mut().expect("<systeminfo> is open");
        each_attribute(tag, |key, value| match (name, key, value.into_owned()) {
            ("systeminfo", "hostname", value) => system.hostname = Some(value),
            ("os", "name", value) => system.os = value,
            ("cpu", "model", value) => system.cpu_model = value,
            ("cpu", "cores", value) => system.cpu_cores = value,
            ("cpu", "frequency", value) => system.cpu_frequency = Some(value),
            ("cpu", "turboboostActive", value) => system.turbo_boost = value.parse().ok(),
            ("ram", "size", value) => system.ram = value,
            ("var", "name", value) => system.environment.push((value, String::new())),
            _ => {}
        })?;
        Ok(if name == "var" { Element::Variable } else { Element::System })
    }

    fn start_run(&mut self, tag: &BytesStart) -> Result<(), Cause> {
        let run = &mut self.run;
        let (mut name, mut expected) = (None, String::new());
        each_attribute(tag, |key, value| match key {
            "name" => name = Some(value.into()),
            "files" => {
                let list = value.trim_start_matches('[').trim_end_matches(']').split(", ");
                run.files = list.filter(|file| !file.trim().is_empty()).map(String::from).collect();
                run.files.shrink_to_fit();
            }
            "properties" => run.property = Some(value.into()),
            "propertyFile" => run.property_file = Some(value.into()),
            "expectedVerdict" => expected = value.into(),
            "options" => run.options = Some(value.into()),
            "logfile" => run.logfile = Some(value.into()),
            _ => {}
        })?;
        run.name = name.ok_or(Cause::Nameless)?;
        if !expected.is_empty() {
            run.expected = Some(Expected::parse(&expected).ok_or(Cause::Expected(expected))?);
        }
        Ok(())
    }

    fn run_column(&mut self, tag: &BytesStart) -> Result<(), quick_xml::Error> {
        let (title, value, hidden) = column(tag)?;
        match &*title {
            Run::STATUS => self.run.status = Status::from(&*value),
            Run::TASK_SET => self.run.task_set = Some(value.into()),
            Run::CATEGORY => {
                self.category = Category::parse(&value);
                // What the field cannot tell stays among the values.
                if !hidden || self.category.is_none() {
                    self.values.add(&title, value, hidden);
                }
            }
            _ => self.values.add(&title, value, hidden),
        }
        Ok(())
    }
}

fn each_attribute(
    tag: &BytesStart,
    mut take: impl FnMut(&str, Cow<str>),
) -> Result<(), quick_xml::Error> {
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        take(attribute.key.0, attribute.normalized_value(XmlVersion::Implicit1_0)?);
    }
    Ok(())
}

/// The title, the value and the visibility of a `<column>`.
fn column<'a>(tag: &'a BytesStart) -> Result<(Cow<'a, str>, Cow<'a, str>, bool), quick_xml::Error> {
    let (mut title, mut value, mut hidden) = Default::default();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        match attribute.key.0 {
            "title" => title = attribute.normalized_value(XmlVersion::Implicit1_0)?,
            "value" => value = attribute.normalized_value(XmlVersion::Implicit1_0)?,
            "hidden" => hidden = attribute.value == "true",
            _ => {}
        }
    }
    Ok((title, value, hidden))
}
