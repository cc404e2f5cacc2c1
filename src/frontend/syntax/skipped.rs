//! The pragmas, attributes and assembly that the token pass skips although they change what a
//! program does.

use super::lexer::{Directive, Kind, Token};
use super::outline::Outline;
use super::{literal, words};
use crate::ir::Position;

/// The sections that list functions to call at the start or the end of a program.
const CALLED_SECTIONS: [&str; 5] =
    [".init_array", ".preinit_array", ".fini_array", ".ctors", ".dtors"];

/// The options of `optimize` that change a type or a value.
const MEANINGFUL_OPTIONS: [&str; 3] = ["pack-struct", "short-enums", "single-precision-constant"];

/// One of them, if the file has any.
pub fn unsupported(
    outline: &Outline,
    directives: &[Directive],
) -> Option<(&'static str, Position)> {
    let (tokens, all) = (&outline.tokens, 0..outline.tokens.len());
    let mut externals =
        outline.level(all.clone()).filter(|&at| matches!(outline.before(at), b"" | b";" | b"}"));
    let pragma = directives.iter().find_map(|line| Some((pragma(line)?, line.words[0].position)));
    pragma
        .or_else(|| {
            all.into_iter().find_map(|at| Some((attribute(&tokens[at..])?, tokens[at].position)))
        })
        .or_else(|| externals.find_map(|at| Some((assembly(&tokens[at..])?, tokens[at].position))))
}

/// The joined text of the strings that the tokens start with, among commas and open parentheses.
fn strings(tokens: &[Token]) -> String {
    let list = tokens.iter().filter(|token| !matches!(token.text, b"(" | b","));
    let literals = list.take_while(|token| token.kind == Kind::String);
    literals.flat_map(|token| literal::bytes(token.text)).map(char::from).collect()
}

fn called_section(tokens: &[Token]) -> Option<&'static str> {
    let text = strings(tokens);
    let is_called = CALLED_SECTIONS.iter().any(|section| text.contains(section));
    is_called.then_some("a section of functions that run before or after `main`")
}

fn options(tokens: &[Token]) -> Option<&'static str> {
    let text = strings(tokens);
    let matters = MEANINGFUL_OPTIONS.iter().any(|option| text.contains(option));
    matters.then_some("an option of `optimize` that changes types")
}

/// At file scope it can define aliases and constructors. Versions of symbols are harmless.
fn assembly(tokens: &[Token]) -> Option<&'static str> {
    let text = strings(tokens.split_first().filter(|(first, _)| first.text == b"__asm__")?.1);
    let mut lines = text.split([';', '\n']).map(str::trim);
    lines
        .any(|line| !line.is_empty() && !line.starts_with(".symver"))
        .then_some("assembly at file scope")
}

fn pragma(directive: &Directive) -> Option<&'static str> {
    match directive.words.first_chunk()?.map(|word| word.text) {
        [b"pragma", b"weak"] => Some("`#pragma weak`"),
        [b"pragma", b"redefine_extname"] => Some("`#pragma redefine_extname`"),
        [b"pragma", b"scalar_storage_order"] => Some("`#pragma scalar_storage_order`"),
        [b"pragma", b"GCC"] if directive.words.get(2)?.text == b"optimize" => {
            options(&directive.words[3..])
        }
        _ => None,
    }
}

fn attribute(tokens: &[Token]) -> Option<&'static str> {
    match tokens.first_chunk()?.map(|token| token.text) {
        [b"section" | b"__section__", b"(", _] => called_section(&tokens[2..]),
        // It fills a section even if it never runs.
        [b"__asm__", ..] => {
            called_section(&tokens[tokens.iter().position(|token| token.kind != Kind::Word)?..])
        }
        [b"ifunc" | b"__ifunc__", b"(", [b'"', ..]] => Some("the attribute `ifunc`"),
        [b"optimize" | b"__optimize__", b"(", _] => options(&tokens[2..]),
        [b"[", b"[", _] => {
            let list = tokens[2..].iter().take_while(|token| !matches!(token.text, b"[" | b"]"));
            let words = list.filter(|token| token.kind == Kind::Word);
            let mut names = words.map(|token| words::attribute_name(token.text));
            let matters = |name| name != b"noreturn" && words::is_meaningful_attribute(name);
            names.any(matters).then_some("an attribute in `[[ ]]` that is more than a hint")
        }
        _ => None,
    }
}
