use kendex_copilot::ErrorCode;
use kendex_copilot::guard::shell_write_paths;
use proptest::prelude::*;

use crate::random::seeded;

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
        assert_eq!(shell_write_paths(command).unwrap(), *expected, "{command}");
    }
}

#[test]
fn too_many_paths_are_refused() {
    let command: String = (0..300).map(|file| format!("rm {file};")).collect();
    assert_eq!(shell_write_paths(&command).unwrap_err().code, ErrorCode::LimitExceeded);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_ends_and_keeps_an_earlier_write(rest in "[a1 \t\n\r'\"\\\\<>&|;()`#=é-]{0,40}") {
        let paths = shell_write_paths(&format!("echo > first\n{rest}")).unwrap();
        prop_assert_eq!(&paths[0], "first");
    }
}
