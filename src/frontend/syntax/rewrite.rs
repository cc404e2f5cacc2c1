//! The token pass: it respells GNU C in the dialect that lang-c reads.
//!
//! What lang-c lacks is written as something that it has, and marked with a [`StandIn`]. Every
//! piece of the result remembers the token that it came from.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::lexer::Kind;
use super::nesting::is_compound_literal;
use super::outline::{External, Outline};
use super::words;

/// What a piece of the rewritten text really is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    /// A `sizeof` for `_Alignof`.
    Alignof,
    /// A `sizeof` for `__alignof__`, which on i386 may be greater.
    PreferredAlignof,
    /// A `sizeof` for the operand of `_Alignas`, in an attribute called `alignas`.
    Alignas,
    /// A `0` for what `a ?: b` and `(T){}` leave out.
    Omitted,
    /// A `~` for the `&&` that takes a label's address.
    LabelAddress,
    /// A `+` for `__real__` or `__imag__`.
    ComplexPart,
    /// A `return` for `goto *`.
    ComputedGoto,
    /// An `int` for `__label__`.
    LocalLabels,
    /// An `int` that declares a parameter again in its function's body. It means nothing, but
    /// without it lang-c would go on taking the name for a type.
    Parameter,
    /// A `_Decimal128x` for `__int128`.
    Int128,
    /// A `_Decimal128x` for `__auto_type`.
    AutoType,
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub token: u32,
    pub stand_in: Option<StandIn>,
}

pub struct Rewriter<'a> {
    outline: &'a Outline<'a>,
    /// The parentheses to leave out.
    redundant: FxHashSet<usize>,
    pub text: String,
    pub pieces: Vec<Piece>,
    /// For each byte of the text, its piece. A space belongs to the piece before it.
    pub piece_at: Vec<u32>,
}

impl<'a> Rewriter<'a> {
    pub fn new(outline: &'a Outline<'a>, redundant: FxHashSet<usize>) -> Self {
        Self { outline, redundant, text: String::new(), pieces: Vec::new(), piece_at: Vec::new() }
    }

    pub fn put(&mut self, text: &str, at: usize) {
        let is_separator = |byte: Option<u8>| byte.is_none_or(|byte| b"()[]{},;".contains(&byte));
        if !is_separator(self.text.bytes().last()) && !is_separator(text.bytes().next()) {
            self.text.push(' ');
            self.piece_at.push(self.pieces.len() as u32 - 1);
        }
        self.text.push_str(text);
        self.piece_at.resize(self.text.len(), self.pieces.len() as u32);
        self.pieces.push(Piece { token: at as u32, stand_in: None });
    }

    fn put_for(&mut self, stand_in: StandIn, text: &str, at: usize) {
        self.put(text, at);
        self.pieces.last_mut().expect("a piece was just put").stand_in = Some(stand_in);
    }

    pub fn external(&mut self, External { tokens, body }: &External) {
        match self.outline.text(tokens.start) {
            // Assembly at file scope that matters has made the file unsupported.
            b";" | b"__asm__" => return,
            _ if self.is_untyped_name(tokens.start) => self.put("int", tokens.start),
            _ => {}
        }
        let Some(body) = *body else { return self.range(tokens.clone()) };
        self.range(tokens.start..body);
        self.put("{", body);
        self.hide_typedefs(tokens.start..body);
        self.range(body + 1..tokens.end);
    }

    /// The parenthesis that opens a function's own parameters, in the head of its definition.
    fn parameter_list(&self, head: Range<usize>) -> Option<usize> {
        let outline = self.outline;
        let groups = || outline.level(head.clone()).filter(|&at| outline.text(at) == b"(");
        let is_declarator = |&at: &usize| {
            !matches!(outline.before(at), b"__typeof" | b"__attribute__" | b"_Alignas")
                && (outline.text(at + 1) == b"*" || self.is_untyped_name(at + 1))
        };
        let inner = groups().find(is_declarator);
        inner
            .and_then(|at| self.parameter_list(at + 1..outline.partner(at)))
            .or_else(|| groups().last())
    }

    fn hide_typedefs(&mut self, head: Range<usize>) {
        let outline = self.outline;
        let Some(list) = self.parameter_list(head.clone()) else {
            return;
        };
        for at in outline.inside(list) {
            let name = outline.text(at);
            let is_named = matches!(outline.text(at + 1), b"," | b")" | b"[")
                && !matches!(outline.before(at), b"(" | b",");
            if is_named && outline.may_be_typedef(name) && !words::starts_declaration(name) {
                self.put_for(StandIn::Parameter, "int", head.end);
                self.put(&words::escape(name), head.end);
                self.put(";", head.end);
            }
        }
    }

    fn range(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            at = self.construct(at);
        }
    }

    /// Rewrites what starts at a token, and returns the index of the token after it.
    fn construct(&mut self, at: usize) -> usize {
        let token = &self.outline.tokens[at];
        match token.kind {
            Kind::Word => return self.word(at),
            Kind::Punctuator | Kind::Stray => return self.punctuator(at),
            // The checker reads these from the token, where they keep their bytes.
            Kind::String => self.put("\"\"", at),
            Kind::Character => self.put("'0'", at),
            Kind::Number => match String::from_utf8_lossy(token.text) {
                number if number.ends_with(['q', 'Q']) => {
                    self.put(&number.replace(['q', 'Q'], "f128"), at);
                }
                number if number.ends_with(['w', 'W']) => {
                    self.put(&number.replace(['w', 'W'], "L"), at);
                }
                number => self.put(&number, at),
            },
        }
        at + 1
    }

    fn punctuator(&mut self, at: usize) -> usize {
        let outline = self.outline;
        let (text, next) = (outline.text(at), outline.text(at + 1));
        match (text, next) {
            (b"(" | b")", _) if self.redundant.contains(&at) => return at + 1,
            (b"[", b"[") => return outline.partner(at) + 1,
            (b"&&", _) if self.is_label_address(at) => {
                self.put_for(StandIn::LabelAddress, "~", at);
                return at + 1;
            }
            _ => self.put(&String::from_utf8_lossy(text), at),
        }
        match (text, next) {
            (b"?", b":") => self.put_for(StandIn::Omitted, "0", at),
            (b"{", b"}") if is_compound_literal(outline, at) => {
                self.put_for(StandIn::Omitted, "0", at);
            }
            // A label needs a statement.
            (b":", _) if next == b"}" || self.is_declaration(at + 1) => self.put(";", at),
            _ => {}
        }
        at + 1
    }

    fn is_label_address(&self, at: usize) -> bool {
        let outline = self.outline;
        let starts_operand = |at: usize| match outline.before(at) {
            b"" | b"]" | b"}" | b"++" | b"--" => false,
            b"return" => true,
            _ => outline.tokens[at - 1].kind == Kind::Punctuator,
        };
        match outline.before(at) {
            // A cast to a pointer.
            b")" => outline.before(at - 1) == b"*" && starts_operand(outline.partner(at - 1)),
            _ => starts_operand(at),
        }
    }

    fn is_declaration(&self, at: usize) -> bool {
        let outline = self.outline;
        words::starts_declaration(outline.text(at))
            || outline.may_be_typedef(outline.text(at))
                && (outline.is_word(at + 1)
                    || outline.text(at + 1) == b"*" && outline.text(at + 3) == b"=")
    }

    fn word(&mut self, at: usize) -> usize {
        let outline = self.outline;
        match (outline.text(at), outline.text(at + 1)) {
            (b"__attribute__", b"(") => return self.attributes(at),
            (b"struct" | b"union" | b"enum", b"__attribute__") => return self.tag_attributes(at),
            (b"__asm__", _) => return self.assembly(at),
            (b"__typeof" | b"__builtin_types_compatible_p", b"(") => return self.type_operands(at),
            (b"_Static_assert", b"(") => return self.static_assertion(at),
            (b"_Alignas", b"(") => {
                self.put("__attribute__((alignas(", at);
                self.put_for(StandIn::Alignas, "sizeof", at);
                let end = outline.partner(at + 1);
                self.range(at + 1..end + 1);
                self.put(")))", end);
                return end + 1;
            }
            (b"sizeof", b"(") if outline.text(outline.partner(at + 1) + 1) == b"{" => {
                let end = outline.partner(outline.partner(at + 1) + 1);
                self.put("sizeof(", at);
                self.range(at + 1..end + 1);
                self.put(")", end);
                return end + 1;
            }
            // lang-c would take `for (T *p;` for a product.
            (b"for", b"(")
                if outline.may_be_typedef(outline.text(at + 2)) && outline.text(at + 3) == b"*" =>
            {
                self.put("for(__attribute__(())", at);
                return at + 2;
            }
            (b"goto", b"*") => {
                self.put_for(StandIn::ComputedGoto, "return", at);
                return at + 2;
            }
            (b"_Alignof", _) => self.put_for(StandIn::Alignof, "sizeof", at),
            (b"__alignof__", _) => self.put_for(StandIn::PreferredAlignof, "sizeof", at),
            (b"__real__" | b"__imag__", _) => self.put_for(StandIn::ComplexPart, "+", at),
            (b"__label__", _) => self.put_for(StandIn::LocalLabels, "int", at),
            (b"__int128", _) => self.put_for(StandIn::Int128, "_Decimal128x", at),
            (b"__float80", _) => self.put("long double", at),
            (b"__auto_type", _) => self.put_for(StandIn::AutoType, "_Decimal128x", at),
            // Headers that were preprocessed for an older compiler define these types themselves.
            (word, b";") if words::is_sized_float(word) => {}
            (word, _) => {
                self.put(&words::escape(word), at);
                if words::is_modifier(word) && self.lacks_type(at) {
                    self.put("int", at);
                }
            }
        }
        at + 1
    }

    /// Whether a declaration that has only modifiers up to this one goes on with its declarator.
    fn lacks_type(&self, last: usize) -> bool {
        let outline = self.outline;
        if outline.text(last + 1) != b"*" && !self.is_untyped_name(last + 1) {
            return false;
        }
        let modifiers = (0..=last).rev().take_while(|&at| words::is_modifier(outline.text(at)));
        let first = modifiers.last().unwrap_or(last);
        match outline.before(first) {
            b"" | b";" | b"{" | b"(" | b"," => true,
            b")" => outline.text(first) == b"register",
            b"}" => {
                matches!(outline.before(outline.partner(first - 1)), b")" | b";")
                    && outline.text(first) == b"static"
            }
            _ => false,
        }
    }

    fn is_untyped_name(&self, at: usize) -> bool {
        let (outline, word) = (self.outline, self.outline.text(at));
        outline.is_word(at)
            && matches!(outline.text(at + 1), b"(" | b";" | b"," | b"=" | b"[" | b")")
            && !outline.may_be_typedef(word)
            && !words::starts_declaration(word)
            && word != b"__attribute__"
    }

    /// Keeps the attributes that have a meaning, which rids most places of all of them.
    fn attributes(&mut self, at: usize) -> usize {
        let outline = self.outline;
        if outline.text(at + 2) == b"(" {
            for item in outline.inside(at + 2).filter(|&item| outline.is_word(item)) {
                let name = words::attribute_name(outline.text(item));
                if words::is_meaningful_attribute(name) {
                    self.put("__attribute__((", item);
                    self.put(&words::escape(name), item);
                    if outline.text(item + 1) == b"(" {
                        self.range(item + 1..outline.partner(item + 1) + 1);
                    }
                    self.put("))", item);
                }
            }
        }
        outline.partner(at + 1) + 1
    }

    /// Moves the attributes after `struct` behind the closing brace, where they mean the same.
    fn tag_attributes(&mut self, keyword: usize) -> usize {
        let outline = self.outline;
        self.put(&words::escape(outline.text(keyword)), keyword);
        let mut tag = keyword + 1;
        while outline.text(tag) == b"__attribute__" && outline.text(tag + 1) == b"(" {
            tag = outline.partner(tag + 1) + 1;
        }
        let brace = tag + usize::from(outline.is_word(tag));
        if outline.text(brace) != b"{" {
            return tag;
        }
        let end = outline.partner(brace) + 1;
        self.range(tag..end);
        self.range(keyword + 1..tag);
        end
    }

    /// Leaves out the qualifiers of an `asm`, and the labels of an `asm goto`.
    fn assembly(&mut self, at: usize) -> usize {
        let outline = self.outline;
        self.put("__asm__", at);
        let is_qualifier =
            |&at: &usize| matches!(outline.text(at), b"volatile" | b"inline" | b"goto");
        let open = at + 1 + (at + 1..).take_while(is_qualifier).count();
        if outline.text(open) != b"(" {
            return open;
        }
        let close = outline.partner(open);
        let labels = outline.inside(open).filter(|&at| outline.text(at) == b":").nth(3);
        self.range(open..labels.unwrap_or(close));
        self.put(")", close);
        close + 1
    }

    /// Wraps each operand in a `sizeof`: only there does lang-c tell types from expressions.
    fn type_operands(&mut self, at: usize) -> usize {
        let outline = self.outline;
        let (word, close) = (outline.text(at), outline.partner(at + 1));
        self.put(&words::escape(word), at);
        self.put("(", at + 1);
        let mut start = at + 2;
        let is_separator = |&at: &usize| outline.text(at) == b"," && word != b"__typeof";
        for end in outline.inside(at + 1).filter(is_separator).chain([close]) {
            self.put("sizeof(", start);
            self.range(start..end);
            self.put(if end == close { "))" } else { ")," }, end);
            start = end + 1;
        }
        close + 1
    }

    /// Supplies the message, which may be left out.
    fn static_assertion(&mut self, at: usize) -> usize {
        let outline = self.outline;
        let close = outline.partner(at + 1);
        self.put("_Static_assert", at);
        self.range(at + 1..close);
        let has_message = outline.inside(at + 1).any(|at| outline.text(at) == b",");
        self.put(if has_message { ")" } else { ",\"\")" }, close);
        close + 1
    }
}
