//! What a compiler's command line says about the meaning of a C file. Only flags that are listed
//! here reach the preprocessor, so a database cannot make it load a plugin or write a file.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;

use crate::task::{DataModel, paths};

/// What follows a flag, in the same word or the next.
#[derive(Clone, Copy)]
enum Operand {
    Macro,
    Directory,
    /// It is looked for in the compiler's directory, and then as an `#include` is.
    Header,
    /// It is for another program, or names an output, and must not be taken for a flag.
    Ignored,
}

/// Of two flags that begin alike, the longer comes first.
const WITH_OPERAND: [(&str, Operand); 17] = [
    ("-D", Operand::Macro),
    ("-U", Operand::Macro),
    ("-I", Operand::Directory),
    ("-iquote", Operand::Directory),
    ("-isystem", Operand::Directory),
    ("-idirafter", Operand::Directory),
    ("-isysroot", Operand::Directory),
    ("--sysroot=", Operand::Directory),
    ("--sysroot", Operand::Directory),
    ("-include-pch", Operand::Ignored),
    ("-include", Operand::Header),
    ("-imacros", Operand::Header),
    ("-o", Operand::Ignored),
    ("-MF", Operand::Ignored),
    ("-MT", Operand::Ignored),
    ("-Xlinker", Operand::Ignored),
    ("-Xassembler", Operand::Ignored),
];

/// gcc's long spellings, each with the flag that it stands for.
const LONG: [(&str, &str); 10] = [
    ("--define-macro", "-D"),
    ("--undefine-macro", "-U"),
    ("--include-directory", "-I"),
    ("--include-directory-after", "-idirafter"),
    ("--include", "-include"),
    ("--imacros", "-imacros"),
    ("--output", "-o"),
    ("--ansi", "-ansi"),
    ("--no-standard-includes", "-nostdinc"),
    ("--trigraphs", "-trigraphs"),
];

/// The flags that make a program behave otherwise than heapmark reads it.
const OTHER_BEHAVIOUR: &str = "-fopenmp -fopenacc -Ofast -ffast-math -funsafe-math-optimizations \
    -ffinite-math-only -mfpmath=387 -ftrapv";

/// The beginnings of the flags that give types another size, sign or layout than heapmark's.
const OTHER_TYPES: &str = "-funsigned-char -fno-signed-char -funsigned-bitfields \
    -fno-signed-bitfields -fshort-enums -fshort-wchar -fpack-struct -fsingle-precision-constant \
    -fms-extensions -fplan9-extensions -fsso-struct -fexec-charset -mms-bitfields -malign-double \
    -mlong-double-64 -mlong-double-128 -m128bit-long-double -mx32 -m16";

/// What the flags of one file come to.
#[derive(Debug, Default, PartialEq)]
pub struct Flags {
    /// For `cc -E` in the current directory.
    pub preprocessor: Vec<OsString>,
    pub data_model: Option<DataModel>,
    /// A flag or a compiler with which types are not those of either data model.
    pub foreign: Option<String>,
    /// The flags that change what the program does, and that heapmark does not follow.
    pub unheeded: Vec<String>,
}

impl Flags {
    /// `command` starts with the compiler, which runs in `directory`.
    pub fn parse(command: &[String], directory: &Path) -> Result<Self, String> {
        let mut flags = Self::default();
        // A launcher such as ccache may stand before the compiler.
        for program in command.iter().take(2).take_while(|word| !word.starts_with('-')) {
            let name = program.rsplit('/').next().unwrap_or(program);
            if let Some((target, _)) = name.rsplit_once("-gcc").or(name.rsplit_once("-clang")) {
                flags.target(target, name);
            }
        }
        let wrappers = ["-Xclang", "-Xpreprocessor"];
        let words = command.iter().map(String::as_str).filter(|word| !wrappers.contains(word));
        let mut words: VecDeque<_> = words.collect();
        while let Some(word) = words.pop_front() {
            let mut operand = |flag: &str| match &word[flag.len()..] {
                "" => words.pop_front().ok_or_else(|| format!("nothing follows {flag}")),
                joined => Ok(joined),
            };
            let (name, value) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
            if let Some((_, short)) = LONG.iter().find(|(long, _)| *long == name) {
                value.into_iter().chain([*short]).for_each(|inner| words.push_front(inner));
            } else if let Some(&(flag, kind)) =
                WITH_OPERAND.iter().find(|each| word.starts_with(each.0))
            {
                flags.add(flag, kind, operand(flag)?, directory);
            } else if let Some(flag) =
                { ["--target=", "-target"].into_iter() }.find(|flag| word.starts_with(flag))
            {
                let target = operand(flag)?;
                flags.target(target, target);
            } else if let Some(passed) = word.strip_prefix("-Wp,") {
                passed.rsplit(',').for_each(|inner| words.push_front(inner));
            } else {
                flags.switch(word);
            }
        }
        Ok(flags)
    }

    fn add(&mut self, flag: &str, kind: Operand, operand: &str, directory: &Path) {
        let path = directory.join(operand);
        let operand = match kind {
            Operand::Ignored => return,
            // It only has an effect together with optimisation, and warns without.
            Operand::Macro if operand.starts_with("_FORTIFY_SOURCE") => return,
            Operand::Macro => operand.into(),
            Operand::Header if !path.exists() => operand.into(),
            // This stands for the system's root.
            Operand::Directory if operand.starts_with('=') => operand.into(),
            Operand::Directory | Operand::Header => shortened(&path),
        };
        self.preprocessor.extend([flag.trim_end_matches('=').into(), operand]);
    }

    fn switch(&mut self, word: &str) {
        match word {
            "-m32" => self.data_model = Some(DataModel::Ilp32),
            "-m64" => self.data_model = Some(DataModel::Lp64),
            "-ansi" | "-nostdinc" | "-undef" | "-pthread" | "-trigraphs" => {
                self.preprocessor.push(word.into())
            }
            _ if word.starts_with("-std=") || word.starts_with("--std=") => {
                self.preprocessor.push(word.into())
            }
            _ if OTHER_BEHAVIOUR.split(' ').any(|flag| word == flag) => {
                self.unheeded.push(word.into())
            }
            _ if OTHER_TYPES.split(' ').any(|flag| word.starts_with(flag)) => {
                self.foreign = Some(word.into());
            }
            _ => {}
        }
    }

    /// `triple` is like `x86_64-linux-gnu`, and stands in `word`.
    fn target(&mut self, triple: &str, word: &str) {
        let is_windows = ["mingw", "windows", "cygwin"].iter().any(|name| triple.contains(name));
        match triple.split_once('-').map_or(triple, |(processor, _)| processor) {
            // Wrappers of the machine's own compiler.
            "musl" | "afl" | "c89" | "c99" => {}
            "x86_64" if !is_windows => self.data_model = Some(DataModel::Lp64),
            "i386" | "i486" | "i586" | "i686" if !is_windows => {
                self.data_model = Some(DataModel::Ilp32);
            }
            _ => self.foreign = Some(word.into()),
        }
    }
}

/// From the current directory if it lies in there, as messages will name headers by it.
fn shortened(path: &Path) -> OsString {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let relative = paths::relative(&path, Path::new("."));
    match relative.as_os_str().as_encoded_bytes() {
        [b'.', b'.', ..] | [b'-' | b'@' | b'=' | b'$', ..] => path.into(),
        _ => relative.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(command: &str) -> Flags {
        Flags::parse(&shlex::split(command).unwrap(), Path::new("/no/build")).unwrap()
    }

    #[test]
    fn only_what_the_preprocessor_needs_is_kept_in_its_order() {
        let flags = parse(
            "ccache gcc -O2 -fplugin=x.so -specs=s -Iinc -isystem /sys/x -DA='\"b c\"' -U A -MD \
             -MF -Dnot -Wp,-DB,-MD,a.d -Wp,-D_FORTIFY_SOURCE=2 -std=c99 -include config.h \
             -Xclang -include-pch -Xclang p.pch --sysroot=root -o -Inot -c a.c",
        );
        let expected = "-I|/no/build/inc|-isystem|/sys/x|-D|A=\"b c\"|-U|A|-D|B|-std=c99|\
            -include|config.h|--sysroot|/no/build/root";
        assert_eq!(flags.preprocessor, Vec::from_iter(expected.split('|')));
        assert_eq!((flags.data_model, flags.foreign), (None, None));
    }

    #[test]
    fn long_spellings_mean_the_same() {
        let long = "cc --define-macro=A=1 --undefine-macro B --include-directory=inc --ansi";
        assert_eq!(parse(long), parse("cc -DA=1 -UB -Iinc -ansi"));
    }

    #[test]
    fn flags_that_change_behaviour_are_collected() {
        assert_eq!(
            parse("cc -O2 -fopenmp -Wall -ffast-math").unheeded,
            ["-fopenmp", "-ffast-math"]
        );
    }

    #[test]
    fn the_target_shows_in_flags_and_in_the_compilers_name() {
        for command in ["cc -m64 -m32", "/usr/bin/i686-linux-gnu-gcc-12", "clang -target i386-pc"] {
            assert_eq!(parse(command).data_model, Some(DataModel::Ilp32), "{command}");
        }
        let foreign = [
            ("cc -fpack-struct=2", "-fpack-struct=2"),
            ("ccache /opt/arm-none-eabi-gcc -c", "arm-none-eabi-gcc"),
            ("clang --target=x86_64-pc-windows-msvc", "x86_64-pc-windows-msvc"),
        ];
        for (command, word) in foreign {
            assert_eq!(parse(command).foreign.as_deref(), Some(word));
        }
    }
}
