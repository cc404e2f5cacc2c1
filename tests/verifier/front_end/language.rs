//! The programs under `tests/programs/language` check themselves, here on the concrete machine
//! and under gcc. What has no meaning here stops a program only where it would run.

use super::{DATA_MODELS, UNFINISHED, compiled, interpret, run};
use crate::command::Folder;

#[test]
fn safe_programs_pass_their_checks_as_under_gcc() {
    let pattern = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/language/*.c");
    let files = glob::glob(pattern).unwrap().map(Result::unwrap);
    let files: Vec<_> =
        files.filter(|file| !file.to_string_lossy().ends_with("-unsafe.c")).collect();
    assert!(!files.is_empty());
    for (data_model, target) in DATA_MODELS {
        for file in &files {
            let arguments = ["--data-model", data_model, file.to_str().unwrap()];
            let ours = interpret(&Folder::with(&[]), &arguments);
            for finished in compiled(file, target).into_iter().chain([ours]) {
                assert_eq!(finished.status, 0, "{arguments:?}: {finished:#?}");
            }
        }
    }
}

#[test]
fn what_has_no_meaning_is_unsupported_where_it_runs() {
    let declarations = "typedef int pair __attribute__((vector_size(8)));
        static _Complex double unit = 1.0i; extern char undefined[]; int setjmp(void *);
        int takes_integer(); extern char **environ; void hook(void) __attribute__((weak)); ";
    for (statement, reason) in [
        ("__asm__(\"nop\");", "inline assembly"),
        ("asm goto(\"jmp %l0\" :::: out); out:;", "inline assembly"),
        ("int n; asm(\"\" : \"=r\"(n));", "inline assembly"),
        ("_Complex double a, b = a; b *= a;", "complex numbers"),
        ("(void)&unit;", "complex numbers"),
        ("pair a = {1, 2}; a = a + a;", "vectors"),
        ("setjmp(0);", "`setjmp` has no definition"),
        ("return undefined[0];", "`undefined` has no definition"),
        ("return **environ;", "`environ` has no model"),
        ("if (!hook) return 1;", "weak symbol `hook`"),
        ("extern int __start_hooks; return __start_hooks;", "edge of a section"),
        ("{ int n __attribute__((cleanup(setjmp))); goto *&&out; } out:;", "past a cleanup"),
        ("takes_integer(1.5);", "do not fit"),
    ] {
        for (is_reached, status) in [(0, 7), (1, UNFINISHED)] {
            let finished = run(&format!(
                "{declarations} int main(void) {{ int go = {is_reached}; if (go) {{ {statement} }}
                return 7; }} int takes_integer(int n) {{ return n; }}"
            ));
            assert_eq!(finished.status, status, "{statement}: {finished:#?}");
            assert_eq!(finished.stderr.contains(reason), is_reached == 1, "{finished:#?}");
        }
    }
}

#[test]
fn a_declaration_that_matters_is_never_skipped_in_silence() {
    for (declaration, reason) in [
        ("#pragma weak hook", "#pragma weak"),
        ("struct [[gnu::packed]] s { char c; int i; };", "more than a hint"),
        ("void (*hook)(void) __attribute__((section(\".init_array\")));", "before or after"),
        ("void (*hook)(void) __attribute__((section(\".fini\" \"_array\")));", "before or after"),
        ("#pragma GCC optimize(\"O2\", \"short-enums\")", "changes types"),
        ("struct s *p; struct __attribute__((copy(p))) t { int i; };", "`copy`"),
        (
            "void a(void) __attribute__((constructor)); void b(void) __attribute__((copy(a)));",
            "`copy`",
        ),
        ("void hook(void) __attribute__((ifunc(\"choose\")));", "`ifunc` ("),
        ("void never(void) { asm volatile(\".pushsection .ctors\"); }", "before or after"),
        ("void rows(int n) { struct rows { int (*first)[n]; }; }", "array in a structure"),
        ("struct s { int (__attribute__((aligned(16))) *p); };", "inside a declarator"),
        ("int old; asm(\".set new, old\");", "assembly at file scope"),
        ("static int own asm(\"shared\"); extern int shared;", "`asm` label"),
        ("typedef enum sign sign; enum sign { MINUS = -1 };", "before its definition"),
        ("struct { int bit : 1; } s; int n = _Generic(s.bit, int: 1, default: 2);", "bit-field"),
        ("struct { unsigned bit : 1; } s; typeof(0, s.bit) copy;", "bit-field"),
    ] {
        let finished = run(&format!("{declaration}\nint main(void) {{}}"));
        assert!(finished.status == UNFINISHED && finished.stderr.contains(reason), "{finished:#?}");
    }
}

#[test]
fn undefined_behaviour_stops_a_program() {
    for statement in ["1 / zero", "1u % zero", "1 << (zero - 1)", "1 >> (zero + 32LL)"]
        .into_iter()
        .chain(["(char)(zero + 128.)", "sizeof(int[zero - 1])", "__builtin_unreachable()"])
    {
        let finished = run(&format!("int main(void) {{ int zero = 0; {statement}; }}"));
        assert!(finished.stderr.contains("undefined behaviour"), "{statement}: {finished:#?}");
    }
    assert_eq!(run("int main(void) { int n = 2147483647; return ++n < 0; }").status, 1);
}

#[test]
fn old_and_generated_code_is_accepted() {
    let program = "# 1 \"other.c\"\n#pragma merger(0,\"x.i\",\"\")\n;
        typedef float _Float32; typedef __float128 _Float128;
        __asm__(\".symver a, b\");
        extern int ( /* missing proto */ later)();
        enum later; enum later { NONE = -1 }; typedef enum early early; enum early { SOME };
        static count; const two = 2;
        struct __attribute__((packed)) s { char c; int i; };
        main() { register n = sizeof(struct s); char *text = malloc(1); free(text);
            [[maybe_unused]] int unused;
            return later(n, 0, 0) + two + count; }
        later(n) register n; { return n; }";
    assert_eq!(run(program).status, 7);
}
