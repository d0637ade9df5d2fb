use kendex_copilot::Options;
use kendex_copilot::guard::shell_writes;
use proptest::prelude::*;

use crate::random::seeded;

fn written(command: &str) -> Vec<String> {
    let mut options = Options::default();
    options.in_memory = true;
    shell_writes("bash", command, "/repo", &options).unwrap().paths.into_iter().map(|written| written.path).collect()
}

#[test]
fn writes_are_told_from_reads() {
    let cases: &[(&str, &[&str])] = &[
        ("cat a 2>/dev/null | grep 'x > y' 2>&1 # > z", &["/dev/null"]),
        ("echo x>a; echo y >> \"b c\" && echo z &> d\\ e", &["a", "b c", "d e"]),
        ("sudo -n X=1 /bin/rm -f a b", &["a", "b"]),
        ("cp -r a b; mv c d 2>e; git rm f", &["b", "e", "c", "d", "f"]),
        ("sed -n 1p a; sed -Ei s/x/y/ b; dd if=c of=d", &["b", "d"]),
        ("cat <<'END' | tee a\n> quote\nrm b\nEND\ntouch c", &["a", "c"]),
        ("echo $(rm a) < b <<< c\nrm \\\n d", &["a", "d"]),
    ];
    for (command, expected) in cases {
        assert_eq!(written(command), *expected, "{command}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_ends_and_keeps_an_earlier_write(rest in "[a1 \t\n\r'\"\\\\<>&|;()`#=é-]{0,40}") {
        let paths = written(&format!("echo > first\n{rest}"));
        prop_assert_eq!(&paths[0], "first");
    }
}
