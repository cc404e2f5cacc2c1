//! The structure that shows in the tokens alone: brackets, external declarations, the names that
//! may be types, and `#pragma pack`. A file that has an outline is within the limits on nesting.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::lexer::{Directive, Kind, Token, Tokens};
use super::words;
use crate::frontend::error::{Invalid, Result};
use crate::frontend::limits;
use crate::ir::Position;

pub struct Outline<'a> {
    /// With keywords in their canonical spelling.
    pub tokens: Vec<Token<'a>>,
    /// What has no meaning here and concerns the whole file.
    pub unsupported: Option<(&'static str, Position)>,
    /// For a bracket, the index of its partner.
    partners: Vec<u32>,
    /// Every name that a `typedef` declares, in whatever scope, and a few more.
    maybe_typedefs: FxHashSet<&'a [u8]>,
    /// The largest alignment of members, from each of these tokens on.
    packing: Vec<(usize, Option<u32>)>,
}

/// A declaration at file scope. Those of an old-style function's parameters count as such.
pub struct External {
    pub tokens: Range<usize>,
    /// The brace that opens the body of a function.
    pub body: Option<usize>,
}

impl<'a> Outline<'a> {
    pub fn new(Tokens { mut tokens, directives }: Tokens<'a>) -> Result<Self> {
        for token in &mut tokens {
            match token.kind {
                Kind::Word => token.text = words::canonical(token.text),
                Kind::Stray => return Err(stray(token)),
                _ => {}
            }
        }
        let packing = packing(&directives, &tokens);
        tokens.retain(|token| !token.text.is_empty());
        let partners = pair_brackets(&tokens)?;
        let maybe_typedefs = words::BUILTIN_TYPEDEFS.iter().map(|name| name.as_bytes()).collect();
        let mut outline = Self { tokens, unsupported: None, partners, maybe_typedefs, packing };
        outline.unsupported = super::skipped::unsupported(&outline, &directives);
        outline.collect_typedefs();
        super::nesting::check(&outline)?;
        Ok(outline)
    }

    /// The text of a token, which is empty outside the file.
    pub fn text(&self, at: usize) -> &'a [u8] {
        self.tokens.get(at).map_or(b"", |token| token.text)
    }

    pub fn before(&self, at: usize) -> &'a [u8] {
        self.text(at.wrapping_sub(1))
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == Kind::Word)
    }

    pub fn partner(&self, bracket: usize) -> usize {
        self.partners[bracket] as usize
    }

    pub fn may_be_typedef(&self, word: &[u8]) -> bool {
        self.maybe_typedefs.contains(word)
    }

    pub fn packing_at(&self, at: usize) -> Option<u32> {
        self.packing[..self.packing.partition_point(|&(from, _)| from <= at)].last()?.1
    }

    /// The tokens of a range that no bracket within it encloses, without closing brackets.
    pub fn level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| match self.text(at) {
            b"(" | b"[" | b"{" => Some(self.partner(at) + 1),
            _ => Some(at + 1),
        };
        std::iter::successors(Some(range.start), next).take_while(move |&at| at < range.end)
    }

    /// The tokens directly within the bracket that opens here.
    pub fn inside(&self, open: usize) -> impl Iterator<Item = usize> {
        self.level(open + 1..self.partner(open))
    }

    pub fn external_at(&self, start: usize) -> External {
        let mut is_initialised = false;
        for at in self.level(start..self.tokens.len()) {
            match self.text(at) {
                b";" => return External { tokens: start..at + 1, body: None },
                b"=" => is_initialised = true,
                b"{" if !is_initialised && (at == start || self.ends_declarator(at - 1)) => {
                    return External { tokens: start..self.partner(at) + 1, body: Some(at) };
                }
                _ => {}
            }
        }
        External { tokens: start..self.tokens.len(), body: None }
    }

    fn ends_declarator(&self, at: usize) -> bool {
        matches!(self.text(at), b")" | b"]") && self.before(self.partner(at)) != b"__attribute__"
    }

    fn collect_typedefs(&mut self) {
        let mut at = 0;
        // For each typedef that has begun, how many braces are open around it.
        let (mut open, mut braces) = (Vec::new(), 0);
        while let Some(token) = self.tokens.get(at) {
            let is_in_typedef = open.last() == Some(&braces);
            match token.text {
                b"typedef" if !is_in_typedef => open.push(braces),
                b";" if is_in_typedef => drop(open.pop()),
                b"{" => braces += 1,
                b"}" => braces -= 1,
                name if is_in_typedef && token.kind == Kind::Word => {
                    self.maybe_typedefs.insert(name);
                }
                _ => {}
            }
            at += 1;
        }
    }
}

fn stray(token: &Token) -> Invalid {
    let message = match token.text {
        [b'/', b'*', ..] => "this comment never ends".into(),
        text if text.iter().any(|byte| matches!(byte, b'"' | b'\'')) => {
            "this literal does not end on its line".into()
        }
        _ => format!("stray {} in the program", token.quoted()),
    };
    Invalid::new(token.position, message)
}

fn pair_brackets(tokens: &[Token]) -> Result<Vec<u32>> {
    let mut partners = vec![0; tokens.len()];
    let mut open: Vec<usize> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let opener: &[u8] = match token.text {
            b"(" | b"[" | b"{" if open.len() == limits::BRACKETS => {
                let message = format!("brackets nest deeper than the limit of {}", open.len());
                return Err(Invalid::new(token.position, message));
            }
            b"(" | b"[" | b"{" => {
                open.push(at);
                continue;
            }
            b")" => b"(",
            b"]" => b"[",
            b"}" => b"{",
            _ => continue,
        };
        match open.pop() {
            Some(start) if tokens[start].text == opener => {
                (partners[start], partners[at]) = (at as u32, start as u32);
            }
            Some(start) if opener == b"{" => return Err(never_closed(&tokens[start])),
            _ => {
                let message = format!("syntax error: unmatched {}", token.quoted());
                return Err(Invalid::new(token.position, message));
            }
        }
    }
    open.pop().map_or(Ok(partners), |start| Err(never_closed(&tokens[start])))
}

fn never_closed(bracket: &Token) -> Invalid {
    Invalid::new(
        bracket.position,
        format!("syntax error: this {} is never closed", bracket.quoted()),
    )
}

/// Follows `#pragma pack`. The indices that it gives leave out the tokens with no text.
fn packing(directives: &[Directive], tokens: &[Token]) -> Vec<(usize, Option<u32>)> {
    let mut changes = Vec::new();
    let (mut current, mut saved) = (None, Vec::new());
    let (mut counted, mut kept) = (0, 0);
    for directive in directives {
        let [pragma, pack, arguments @ ..] = &directive.words[..] else { continue };
        if pragma.text != b"pragma" || pack.text != b"pack" || !is_packing(arguments) {
            continue;
        }
        let bytes = arguments.iter().find(|word| word.kind == Kind::Number).map(integer);
        if !matches!(bytes, None | Some(Some(0 | 1 | 2 | 4 | 8 | 16))) {
            continue;
        }
        let mut names =
            arguments.iter().filter(|word| word.kind == Kind::Word).map(|word| word.text);
        let (action, label) = (names.next(), names.next());
        match action {
            Some(b"push") => saved.push((label, current)),
            Some(b"pop") => {
                let labelled =
                    saved.iter().rposition(|(name, _)| label.is_some() && *name == label);
                saved.truncate(labelled.map_or(saved.len(), |at| at + 1));
                current = saved.pop().map_or(current, |(_, earlier)| earlier);
            }
            Some(_) => continue,
            None => current = None,
        }
        if let Some(bytes) = bytes {
            current = bytes.filter(|&bytes| bytes > 0);
        }
        kept += tokens[counted..directive.before].iter().filter(|t| !t.text.is_empty()).count();
        counted = directive.before;
        changes.push((kept, current));
    }
    changes
}

/// Whether the arguments have a form that gcc obeys.
fn is_packing(arguments: &[Token]) -> bool {
    let shape = arguments.iter().map(|word| match (word.kind, word.text) {
        (Kind::Number, _) => "N",
        (_, b"push") => "push",
        (_, b"pop") => "pop",
        (Kind::Word, _) => "id",
        (_, b",") => ",",
        (_, b"(") => "(",
        (_, b")") => ")",
        _ => "?",
    });
    let forms = ["", "N", "push", "push,N", "push,id", "push,id,N", "push,N,id", "pop", "pop,id"];
    let shape: String = shape.collect();
    forms.iter().any(|form| shape.starts_with(&format!("({form})")))
}

fn integer(number: &Token) -> Option<u32> {
    let text = str::from_utf8(number.text).ok()?.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', b'b' | b'B', ..] => (&text[2..], 2),
        [b'0', ..] => (text, 8),
        _ => (text, 10),
    };
    u32::from_str_radix(digits, radix).ok()
}
