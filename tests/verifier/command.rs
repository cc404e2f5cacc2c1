//! Runs the `heapmark` binary in a folder of its own, as a user would.

use std::process::{Command, Output};

use tempfile::TempDir;

pub const HEAPMARK: &str = env!("CARGO_BIN_EXE_heapmark");

/// A folder with the files of one test.
pub struct Folder(pub TempDir);

/// What a command did.
#[derive(Debug)]
pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text.as_bytes()));
        folder
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("NO_COLOR", "1");
        command
    }

    pub fn heapmark(&self, arguments: &[&str]) -> Finished {
        self.command(HEAPMARK).args(arguments).output().unwrap().into()
    }

    /// `heapmark verify` with arguments that are separated by spaces.
    pub fn verify(&self, arguments: &str) -> Finished {
        self.command(HEAPMARK).arg("verify").args(arguments.split(' ')).output().unwrap().into()
    }

    /// The same for `heapmark validate`.
    pub fn validate(&self, arguments: &str) -> Finished {
        self.command(HEAPMARK).arg("validate").args(arguments.split(' ')).output().unwrap().into()
    }
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        let status = output.status.code().expect("no signal ends heapmark");
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Finished {
    /// The exit status and what follows `Verification result: ` on the last line.
    pub fn answer(&self) -> (i32, &str) {
        let last = self.stdout.lines().last().unwrap_or_default();
        let answer = last.strip_prefix("Verification result: ");
        (self.status, answer.unwrap_or_else(|| panic!("no result line in {self:#?}")))
    }

    /// What follows `Verification result for `, sorted.
    pub fn answers(&self) -> Vec<&str> {
        let lines = self.stdout.lines();
        let mut found: Vec<_> =
            lines.filter_map(|line| line.strip_prefix("Verification result for ")).collect();
        found.sort_unstable();
        found
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
