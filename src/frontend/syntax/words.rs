//! The classes of keywords that the token pass tells apart.

use std::borrow::Cow;

use super::literal;

/// The type names that every file starts with.
pub const BUILTIN_TYPEDEFS: [&str; 3] = ["__builtin_va_list", "__int128_t", "__uint128_t"];

const ESCAPED_NAME: &str = "__heapmark_escaped_";

/// The spelling that lang-c knows, for a keyword that has several. It is empty for one that has
/// no meaning here.
pub fn canonical(word: &[u8]) -> &[u8] {
    match word {
        b"__extension__" | b"restrict" | b"__restrict" | b"__restrict__" => b"",
        b"__const" | b"__const__" => b"const",
        b"__volatile" | b"__volatile__" => b"volatile",
        b"__inline" | b"__inline__" => b"inline",
        b"__signed" | b"__signed__" => b"signed",
        b"__complex" | b"__complex__" => b"_Complex",
        b"__thread" => b"_Thread_local",
        b"__float128" => b"_Float128",
        b"__alignof" => b"__alignof__",
        b"__attribute" => b"__attribute__",
        b"__real" => b"__real__",
        b"__imag" => b"__imag__",
        b"asm" | b"__asm" => b"__asm__",
        b"typeof" | b"__typeof__" => b"__typeof",
        _ => word,
    }
}

/// A storage class, a qualifier or a function specifier.
pub fn is_modifier(word: &[u8]) -> bool {
    matches!(word, b"static" | b"extern" | b"register" | b"auto" | b"typedef" | b"_Thread_local")
        || matches!(word, b"const" | b"volatile" | b"inline" | b"_Noreturn")
}

pub fn is_type_keyword(word: &[u8]) -> bool {
    matches!(word, b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double")
        || matches!(word, b"signed" | b"unsigned" | b"_Bool" | b"_Complex" | b"_Atomic")
        || matches!(word, b"struct" | b"union" | b"enum" | b"__int128" | b"__auto_type")
        || matches!(word, b"__typeof" | b"__float80")
        || is_sized_float(word)
}

pub fn is_sized_float(word: &[u8]) -> bool {
    let size = word.strip_prefix(b"_Float").or_else(|| word.strip_prefix(b"_Decimal"));
    matches!(size, Some(b"16" | b"32" | b"64" | b"128" | b"32x" | b"64x"))
}

/// Whether only a declaration, or a type name, can start with the word.
pub fn starts_declaration(word: &[u8]) -> bool {
    is_modifier(word) || is_type_keyword(word) || matches!(word, b"_Alignas" | b"_Static_assert")
}

/// An attribute's name without its optional underscores.
pub fn attribute_name(word: &[u8]) -> &[u8] {
    word.strip_prefix(b"__").and_then(|name| name.strip_suffix(b"__")).unwrap_or(word)
}

/// Whether an attribute changes what a program means. The others are promises and hints.
pub fn is_meaningful_attribute(name: &[u8]) -> bool {
    matches!(name, b"aligned" | b"packed" | b"mode" | b"vector_size" | b"copy")
        || matches!(name, b"cleanup" | b"constructor" | b"destructor" | b"noreturn")
        || matches!(name, b"alias" | b"weak" | b"weakref" | b"ms_struct" | b"scalar_storage_order")
}

/// An identifier as lang-c can read it: one with `$` or letters beyond ASCII is spelled in hex.
pub fn escape(word: &[u8]) -> Cow<'_, str> {
    if word.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return String::from_utf8_lossy(word);
    }
    let bytes = literal::bytes(&[b"\"", word, b"\""].concat());
    let digits = bytes.iter().map(|byte| format!("{byte:02x}"));
    std::iter::once(ESCAPED_NAME.to_owned()).chain(digits).collect()
}

/// The identifier that [`escape`] was given.
pub fn unescape(name: &str) -> String {
    let Some(hex) = name.strip_prefix(ESCAPED_NAME) else { return name.to_owned() };
    let byte = |at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
    String::from_utf8_lossy(&(0..hex.len()).step_by(2).filter_map(byte).collect::<Vec<_>>()).into()
}

pub fn is_keyword(word: &[u8]) -> bool {
    starts_declaration(word)
        || matches!(word, b"if" | b"else" | b"while" | b"do" | b"for" | b"switch" | b"case")
        || matches!(word, b"default" | b"break" | b"continue" | b"goto" | b"return" | b"sizeof")
}
