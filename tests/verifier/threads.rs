//! What a user sees of threads. Their verdicts are tested by `tests/programs/threads/`.

use std::fs;

use crate::command::Folder;
use crate::programs::check_all;

const FALSE: (i32, &str) = (10, "FALSE(unreach-call)");

/// The error needs 7 as the input, and both reads before either write.
const LOST_UPDATE: &str = "\
int pthread_create(unsigned long *, void *, void *(*)(void *), void *), pthread_join(unsigned long, void **);
int __VERIFIER_nondet_int(void), total; void reach_error(void);
void *add(void *unused) {
    int old = total;
    total = old + 1;
    return 0;
}
int main(void) {
    unsigned long first, second;
    int input = __VERIFIER_nondet_int();
    pthread_create(&first, 0, add, 0);
    pthread_create(&second, 0, add, 0);
    pthread_join(first, 0);
    pthread_join(second, 0);
    if (total < 2 && input == 7)
        reach_error();
}
";

/// The thread and the line of each edge that has both.
fn moves(witness: &str) -> Vec<(u32, u32)> {
    let document = roxmltree::Document::parse(witness).unwrap();
    let data = |edge: roxmltree::Node, key| {
        edge.children().find(|data| data.attribute("key") == Some(key))?.text()?.parse().ok()
    };
    let edges = document.descendants().filter(|node| node.has_tag_name("edge"));
    edges.filter_map(|edge| data(edge, "threadId").zip(data(edge, "startline"))).collect()
}

/// The witness with other edges, each of which is `thread:line` and perhaps `+` a new thread.
fn with_edges(witness: &str, edges: &str) -> String {
    let mut text = String::from(&witness[..witness.find("<node").unwrap()]);
    text += r#"<node id="0"><data key="entry">true</data></node>"#;
    for (from, edge) in edges.split(' ').enumerate() {
        let keys =
            ["threadId", "startline", "createThread"].into_iter().zip(edge.split([':', '+']));
        let data = keys.map(|(key, value)| format!(r#"<data key="{key}">{value}</data>"#));
        let (to, is_last) = (from + 1, from == edges.matches(' ').count());
        text += &format!(
            r#"<node id="{to}"><data key="violation">{is_last}</data></node>
            <edge source="{from}" target="{to}">{}</edge>"#,
            String::from_iter(data)
        );
    }
    text + "</graph></graphml>"
}

#[test]
fn a_violation_shows_its_interleaving_and_its_witness_has_the_threads() {
    let folder = Folder::with(&[("p.c", LOST_UPDATE)]);
    let run = folder.verify("--config explicit -p unreach-call --witness-dir . p.c");
    assert_eq!(run.answer(), FALSE);
    for stretch in ["thread 0 (main): p.c:11:5", "thread 1 (add): p.c:4:", "thread 2 (add): p.c:4:"]
    {
        assert!(run.stdout.contains(stretch), "{run:#?}");
    }
    let witness = folder.read("witness.graphml");
    assert_eq!(witness.matches(r#"<data key="createThread">"#).count(), 2);
    let lines = moves(&witness).into_iter().filter(|&(thread, _)| thread > 0).map(|(_, line)| line);
    assert_eq!(Vec::from_iter(lines), [4, 4, 5, 5]);
}

#[test]
fn only_a_witness_with_the_right_order_and_input_is_confirmed() {
    let folder = Folder::with(&[("p.c", LOST_UPDATE)]);
    folder.verify("-p unreach-call --witness-dir . p.c");
    let own = folder.read("witness.graphml");
    let judge = |witness: &str| {
        folder.write("w", witness.as_bytes());
        folder.validate("--timeout 60 -w w p.c")
    };
    assert_eq!(judge(&own).answer(), FALSE);
    assert_eq!(judge(&with_edges(&own, "m:11+b m:12+a a:4 b:4 b:5 a:5 m:16")).answer(), FALSE);
    assert_eq!(judge(&with_edges(&own, "m:11+b m:12+a b:5 a:5 m:16")).answer(), FALSE);
    let in_turn = with_edges(&own, "m:11+b m:12+a a:4 a:5 b:4 b:5 m:16");
    for witness in [in_turn, own.replace("== 7", "== 8")] {
        let run = judge(&witness);
        assert!(run.answer().1.contains("none was found that the witness describes"), "{run:#?}");
    }
}

#[test]
fn a_witness_for_a_safe_program_is_refuted() {
    let folder = Folder::with(&[("p.c", LOST_UPDATE)]);
    folder.verify("-p unreach-call --witness-dir . p.c");
    let run = folder.validate("-p no-overflow -w witness.graphml p.c");
    assert_eq!(run.answer(), (0, "TRUE"), "{run:#?}");
}

#[test]
fn every_witness_of_the_test_programs_is_confirmed() {
    check_all("tests/programs/threads/*.c", |file| {
        let (folder, text) = (Folder::with(&[]), fs::read_to_string(file).unwrap());
        let field = |name| text.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        if !field("// expect: ").starts_with("FALSE") {
            return Ok(());
        }
        folder.write("p.c", text.as_bytes());
        let subject = format!("-p {} p.c", field("// property: "));
        folder.verify(&format!("--witness-dir . {subject}"));
        let run = folder.validate(&format!("-w witness.graphml {subject}"));
        if run.answer() == (10, field("// expect: ")) { Ok(()) } else { Err(format!("{run:#?}")) }
    });
}

#[test]
fn all_threads_share_an_automaton() {
    let automaton = "OBSERVER AUTOMATON Alone INITIAL STATE Out;
        STATE USEFIRST Out: MATCH {enter()} -> GOTO In;
        STATE USEFIRST In: MATCH {leave()} -> GOTO Out; MATCH {enter()} || MATCH EXIT -> ERROR;
        END AUTOMATON";
    let program = "#include <pthread.h>
        pthread_mutex_t locks[2]; void enter(void) {} void leave(void) {}
        void *work(void *lock) {
            pthread_mutex_lock(lock); enter(); leave(); pthread_mutex_unlock(lock); return 0;
        }
        int main(void) {
            pthread_t thread;
            pthread_create(&thread, 0, work, &locks[0]);
            work(&locks[OWN]);
            return pthread_join(thread, 0);
        }";
    let folder = Folder::with(&[("a.spc", automaton), ("p.c", program)]);
    assert_eq!(folder.verify("--spec a.spc -DOWN=0 p.c").answer(), (0, "TRUE"));
    assert_eq!(folder.verify("--spec a.spc -DOWN=1 p.c").answer(), FALSE);
}

#[test]
fn the_reason_for_no_answer_is_not_that_there_are_threads() {
    let program = LOST_UPDATE.replace("int old = total;", "int old = total; __asm__(\"cpuid\");");
    let run = Folder::with(&[("p.c", &program)]).verify("--timeout 60 -p unreach-call p.c");
    assert!(run.answer().1.contains("assembly"), "{run:#?}");
}
