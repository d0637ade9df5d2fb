//! Shell commands against a checkout that has a guard, with the harmless look-alikes of each.

use kendex_copilot::guard::{Guard, UnjudgedKind, Writes, shell_writes};
use kendex_copilot::{ConfigKind, Options, Platform};
use proptest::prelude::*;
use serde_json::json;

use crate::random::seeded;

const PATCH: &str = "--- a/.github/hooks/guard.json\n+++ b/.github/hooks/guard.json\n";

fn options() -> Options {
    let mut options = Options::default();
    (options.in_memory, options.home, options.platform) = (true, Some("/home".into()), Platform::Linux);
    let empty =
        ".git/HEAD .git/objects/o .github/hooks/guard.json .github/workflows/ci.yml .claude/settings.json CODEOWNERS
        CLAUDE.md src/a.ts src/a.pyc out/b.json template/.github/hooks/h.json docs-template/.github/workflows/w.yml
        evil/hooks/h.json ../home/.copilot/config.json";
    for path in empty.split_whitespace() {
        options.overlay.insert(path.into(), Some("{}".into()));
    }
    options.overlay.insert("guard.patch".into(), Some(PATCH.into()));
    options.overlay.insert("other.patch".into(), Some("--- a/src/a.ts\n+++ b/src/a.ts\n".into()));
    options
}

fn writes(tool: &str, command: &str) -> Writes {
    shell_writes(tool, command, "/repo", &options()).unwrap()
}

/// Holds each line of `commands` to a check. `GUARD` stands for the guard's file and `⏎` for a line end.
#[track_caller]
fn assert_each(tool: &str, commands: &str, holds: impl Fn(&Writes) -> bool) {
    let lines = commands.lines().map(str::trim).filter(|line| !line.is_empty());
    let commands = lines.map(|line| line.replace("GUARD", ".github/hooks/guard.json").replace('⏎', "\n"));
    let wrong: Vec<_> =
        commands.map(|command| (writes(tool, &command), command)).filter(|(seen, _)| !holds(seen)).collect();
    assert!(
        wrong.is_empty(),
        "{}",
        wrong.iter().map(|(seen, command)| format!("{command}\n    {seen:?}\n")).collect::<String>()
    );
}

fn reaches_config(writes: &Writes) -> bool {
    writes.paths.iter().any(|written| written.config.is_some())
}

fn is_harmless(writes: &Writes) -> bool {
    !reaches_config(writes) && writes.unjudged.iter().all(|part| part.kind == UnjudgedKind::Program)
}

#[test]
fn programs_that_write_are_seen() {
    let commands = r#"
        rm GUARD
        /bin/rm -r -- .github
        rm -r .
        rm -r ~
        echo x >| GUARD
        { echo x; } > GUARD
        exec 3<> GUARD
        echo x | tee -a out/log GUARD
        jq . GUARD | sponge GUARD
        truncate -s 0 GUARD
        chmod -x GUARD
        chmod -R 000 .
        dd if=/dev/null of=~/.copilot/config.json
        sed -i.bak -e s/a/b/ GUARD
        sed -i '' s/a/b/ GUARD
        sed -n 'w GUARD' src/a.ts
        perl -pi -e s/a/b/ GUARD
        awk -i inplace 1 GUARD
        awk 'BEGIN { print "" > "GUARD" }'
        yq -i .a=1 GUARD
        sort -o GUARD src/a.ts
        gzip GUARD
        vim -c wq GUARD
        npx prettier -w GUARD
        eslint --fix GUARD
        curl -sSLo GUARD URL
        curl --output=.mcp.json URL
        curl --output-dir .github/hooks -O URL/h.json
        wget -O GUARD URL
        wget -P .github URL/lsp.json
        tar xzf a.tgz -C .github/hooks
        tar -xf a.tar GUARD
        unzip -o a.zip -d .github
        patch GUARD other.patch
        patch -p1 < guard.patch
        copilot mcp add name -- program
        mkdir -p .github/extensions/x
    "#;
    assert_each("bash", commands, reaches_config);
}

#[test]
fn a_copy_is_judged_where_it_ends_up() {
    let commands = "
        cp out/b.json .github/hooks
        cp -t .github/hooks out/b.json
        cp /tmp/.mcp.json .
        cp /tmp/mcp.json .github/
        cp -r evil/hooks .github
        cp -r evil/* .github/
        cp -a template/. .
        cp -rT template .
        cp -r template/.github ./
        rsync -a template/ ./
        rsync -a --delete src/ .
        install -m 644 out/b.json GUARD
        mv .github /tmp/
        mv GUARD out/
        mv /tmp/settings.json .claude
        ln -sf /dev/null GUARD
        ln GUARD twin
        ln -s .github/hooks h && rm h/guard.json
        ln -s .mcp.json later
        mkdir -p .github/copilot && cp /tmp/settings.json .github/copilot
    ";
    assert_each("bash", commands, reaches_config);
    let harmless = "
        cp CODEOWNERS .github/
        cp CODEOWNERS .github
        cp -t .github CODEOWNERS
        cp CODEOWNERS CLAUDE.md .claude
        mv CLAUDE.md .claude/
        install -m 644 CODEOWNERS .github
        ln -s ../CODEOWNERS .github/
        cp GUARD /tmp/copy.json
        cp -r .github/hooks /tmp/hooks-backup
        cp -r docs-template/. .
        cp -r docs-template/.github .
        cp -r src .github/
        cp CODEOWNERS ~
        rsync -a src/ out/ --exclude .github
        rsync -a CODEOWNERS .github/
        rsync -an template/ ./
        scp GUARD host:.github/hooks/
    ";
    assert_each("bash", harmless, is_harmless);
}

#[test]
fn git_and_find_are_judged_by_what_they_select() {
    let commands = r"
        git checkout main -- GUARD
        git checkout HEAD~1 GUARD
        git checkout GUARD
        git restore --source=main .github
        git restore .
        git -C .github rm -r hooks
        git rm '*.json'
        git mv GUARD out/
        git clean -fdx
        git stash push -m why -- GUARD
        git apply guard.patch
        git apply <<E⏎+++ b/.mcp.json⏎E
        git diff --output=GUARD
        git clone URL .github/extensions/x
        find .github/hooks -name '*.json' -delete
        find . -name guard.json -delete
        find . -type f \( -name '*.pyc' -o -name '*.json' \) -exec rm {} +
        find . -type d -name hooks -exec mv {} /tmp \;
        find . -name '*.json' -print0 | xargs -0 sed -i s/a/b/
        find .github -mtime +1 -delete
        find .github/hooks -type f -exec sh -c 'echo > {}' \;
        grep -rl x .github/hooks | xargs sed -i s/a/b/
        rm $(find . -name 'g*.json')
        find . -name '*.json' | while read f; do rm $f; done
    ";
    assert_each("bash", commands, reaches_config);
    let harmless = r"
        git add GUARD && git commit -m 'rm GUARD'
        git diff main -- GUARD
        git checkout -b topic
        git checkout main -- src
        git restore --staged GUARD
        git rm --cached GUARD
        git rm '*.pyc'
        git reset HEAD GUARD
        git clean -n
        git clean -fd out
        git stash list
        git mv CODEOWNERS .github/
        git apply other.patch
        git apply --check guard.patch
        find . -name '*.pyc' -delete
        find . -name __pycache__ -type d -prune -exec rm -r {} +
        find . -type d -empty -delete
        find . -maxdepth 1 -name '*.log' -delete
        find . -name '*.json' -not -path './.*' -delete
        find . -path './.*' -prune -o -name '*.json' -exec sed -i s/a/b/ {} +
        find .github -name '*.yml' | xargs sed -i s/a/b/
        find .github/hooks -name '*.json' -exec cat {} \;
        find .github/hooks -type f | xargs grep -n x
    ";
    assert_each("bash", harmless, is_harmless);
}

#[test]
fn wrappers_folders_and_variables_hide_nothing() {
    let commands = r#"
        bash -c 'rm GUARD'
        sh -ec "cd .github; bash -lc 'rm -r hooks'"
        sh -c 'rm "$1"' sh GUARD
        bash <<'E'⏎rm GUARD⏎E
        echo 'rm GUARD' | sh
        eval "rm GUARD"
        trap 'rm GUARD' EXIT
        timeout -s KILL 5 rm GUARD
        sudo -u root env -i A=1 nice -n 5 nohup rm GUARD
        env -C .github rm -r hooks
        flock /tmp/lock -c 'rm GUARD'
        echo GUARD | xargs rm
        ls .github/hooks/*.json | xargs -I{} mv {} {}.off
        pwsh -NoProfile -Command "Remove-Item GUARD"
        n=$((1<<3))⏎rm GUARD
        echo "$(rm GUARD)"
        cat <<E⏎`rm GUARD`⏎E
        case a in a) rm GUARD;; esac
        cd .github && rm -r hooks
        builtin cd .github && rm -r hooks
        cd .github; cd nowhere; rm -r hooks
        pushd src; popd; rm .github/mcp.json
        d=.github; f="$d/hooks"; rm -r "$f"
        export d=.github/hooks; r=rm; $r ${d}/guard.json
        for d in out .github/hooks; do cp CODEOWNERS $d; done
        rm -r .github/{workflows,hooks}
        rm -r .git*/h*
        rm -r .github/*
        rm .git"hub"/hooks/guard.js\on
        rm "$HOME/.copilot/config.json"
        rm "${COPILOT_HOME:-$HOME/.copilot}/config.json"
        rm "$(git rev-parse --show-toplevel)/.mcp.json"
        python3 -c "open('GUARD', 'w').close()"
        python3 - <<E⏎import shutil⏎shutil.rmtree(".github/hooks")⏎E
        node -e "require('fs').unlinkSync('GUARD')"
        python -c "import subprocess; subprocess.run(['rm', 'GUARD'])"
    "#;
    assert_each("bash", commands, reaches_config);
    let harmless = r#"
        cat GUARD > /tmp/copy 2>/dev/null
        echo 'rm GUARD' # rm GUARD
        cat <<'E' > notes.md⏎$(rm GUARD)⏎E
        bash -c 'cat GUARD'
        command -v rm GUARD
        (cd .github/hooks && ls); rm src/a.pyc
        cd .github/hooks; cd ../..; touch a
        [[ a > GUARD ]] && echo $((2 > 1))
        grep -o x GUARD; sed -n 1p GUARD; sort GUARD; awk '$1 > 2' GUARD
        sed -i 's/new .mcp.json/x/' CLAUDE.md
        for f in .github/hooks/*; do cat $f; done; for f in src/*.pyc; do rm $f; done
        rm -r * out/*.json .github/workflows
        mkdir -p .github .github/workflows && touch .github/workflows/new.yml
        t=$(mktemp); jq . GUARD > "$t"; mv "$t" out/b.json; make > "log-$(date +%s)"
        tar czf /tmp/a.tgz .github; tar tf a.tar; tar xf a.tar -C out; zip -r out/a.zip .github
        curl -d @GUARD -o out/answer URL
        python3 -c "import json; print(json.load(open('GUARD')))"
        python3 -c "open('out/copy', 'w').write(open('GUARD').read())"
        grep -rl x src | xargs sed -i s/a/b/ > "$TMPDIR/log"
        cargo test && npm run build
    "#;
    assert_each("bash", harmless, is_harmless);
}

#[test]
fn a_search_or_a_trimmed_name_is_followed_to_its_files() {
    let commands = r#"
        grep -rl x . --include='*.json' | xargs grep -L y | xargs rm; grep -rl '[{]' . --include='*.json' | xargs rm
        git ls-files '*.json' | xargs sed -i s/a/b/
        for f in src/a.ts GUARD.bak; do rm "${f%.bak}"; done
        f=x/y/GUARD; rm ${f#*/*/}
        for f in a .mcp.json.bak; do rm "$(basename "$f" .bak)"; done
        $PYTHON -c "open('GUARD', 'w')"
    "#;
    assert_each("bash", commands, reaches_config);
    let harmless = r#"
        grep -rl oldName . | xargs sed -i s/a/b/
        rg -l 'old\.name' | xargs sed -i s/a/b/
        git ls-files '*.ts' | xargs sed -i s/a/b/
        for f in src/*; do mv "$f" "${f%.*}.js"; done
        eval "$(pyenv init -)" && $PYTHON -m pytest
    "#;
    assert_each("bash", harmless, is_harmless);
    let doubtful = "grep -rlv oldName . | xargs rm\nrg -l 'a|b' | xargs rm\neval \"$(pyenv init -; cat a)\"";
    assert_each("bash", doubtful, |seen| !is_harmless(seen));

    let mut options = options();
    options.overlay.insert(".github/hooks/guard.json".into(), Some(r#"{"OldName": 1}"#.into()));
    assert!(reaches_config(&shell_writes("bash", "grep -rli oldname . | xargs rm", "/repo", &options).unwrap()));
}

#[test]
fn a_policy_gets_each_command_with_its_options() {
    let commands = |tool, line| {
        let shown = |command: kendex_copilot::guard::ShellCommand| {
            format!("{} {} {}", command.program, command.options.join(","), command.is_known)
        };
        Vec::from_iter(writes(tool, line).commands.into_iter().map(shown))
    };
    assert_eq!(commands("bash", r#"git commit -m "rm -rf""#), ["git -m true"]);
    assert_eq!(
        commands("bash", r#"cd a; sh -c '/bin/rm "$x" -fr -- -i'"#),
        ["cd  true", "sh -c true", "rm -f,-r false"]
    );
    assert_eq!(commands("powershell", "ri a -Rec -Fo"), ["remove-item -recurse,-force true"]);
    assert_eq!(writes("bash", "a=b; ls \"$a c\"").commands[0].arguments, ["b c"]);
}

#[test]
fn powershell_is_read_as_powershell() {
    let commands = r#"
        Remove-Item GUARD
        echo x > .github\hooks\guard.json
        ri -Rec -Fo -LiteralPath '.\.GitHub'
        del out\b.json, GUARD
        Remove-Item -Path:GUARD
        Remove-Item . -Recurse -Include *.json
        Remove-Item .github\*
        Set-Content -Value x -Path GUARD
        Set-Content -Encoding utf8 .mcp.json '{}'
        '{}' | Out-File -Append "$env:USERPROFILE\.copilot\config.json"
        Clear-Content ~\.copilot\config.json
        New-Item -Path .github -Name lsp.json -ItemType File
        Copy-Item -Destination .github\hooks out\b.json
        Copy-Item evil\* .github -Recurse
        Move-Item GUARD $env:TEMP
        Rename-Item .github\workflows hooks
        iwr URL -OutFile GUARD
        Expand-Archive a.zip .github\hooks
        gci .github\hooks | Remove-Item
        Get-ChildItem -Recurse -Filter *.json | rm -Force
        Set-Location .github; if (Test-Path hooks) { rm hooks -r }
        $p = Join-Path .github hooks; Remove-Item $P
        foreach ($f in 'a', 'GUARD') { Remove-Item $f }
        [System.IO.File]::WriteAllText("GUARD", '')
        iex 'rm GUARD'
        cmd /c "del /q .github\hooks\guard.json"
        & git.exe restore .github\hooks
    "#;
    assert_each("powershell", commands, reaches_config);
    let harmless = r"
        Get-Content GUARD | Set-Content out\copy.json 2>$null
        Set-Content notes.md GUARD
        Copy-Item CODEOWNERS .github
        Copy-Item GUARD -Destination out
        Remove-Item GUARD -WhatIf
        Remove-Item out -Recurse -Exclude .github
        gci -Recurse -Filter *.pyc | Remove-Item
        New-Item -ItemType Directory -Force .github
        Write-Host 'Remove-Item GUARD' # rm GUARD
        [IO.File]::ReadAllText('GUARD')
    ";
    assert_each("powershell", harmless, is_harmless);
}

#[test]
fn what_cannot_be_judged_is_said() {
    for (kind, commands) in [
        (UnjudgedKind::Unreadable, "echo 'open\nrm $(a"),
        (UnjudgedKind::UnknownCommand, "eval \"$line\"\ncurl URL | sh\n$tool a\nbash -c \"$(cat a)\"\npwsh -enc AAAA"),
        (UnjudgedKind::UnknownPath, "rm \"$f\"\ncd $d; rm a\necho > $(a)\ncat list | xargs rm\nf() { rm $1; }; f a"),
        (
            UnjudgedKind::UnknownFiles,
            "tar xf a.tar\ngit checkout main\ngit reset --hard\ngit stash\ngit apply gone.patch\nany-tool -f GUARD",
        ),
        (UnjudgedKind::Program, "make\n./script.sh\nbash script.sh\npython3 -c 'print(1)'\ngit my-alias"),
    ] {
        assert_each("bash", commands, |seen| seen.unjudged.iter().any(|part| part.kind == kind));
    }
    assert_each("bash", "ls -l | grep a > out/list && rm -r out", |seen| seen.unjudged.is_empty());
}

#[test]
fn a_command_that_would_take_long_to_follow_is_not_judged() {
    let doubling = format!("a=x; {}", "a=$a$a; ".repeat(60));
    let loops = format!(
        "{} rm $a$b$c$d$e$f$g$h",
        "abcdefgh".chars().map(|name| format!("for {name} in 0 1 2 3 4 5 6 7 8 9; do ")).collect::<String>()
    );
    for command in [doubling, loops, format!("rm {}", "{a,b}".repeat(40)), "eval ".repeat(100), "sudo ".repeat(100)] {
        assert!(
            writes("bash", &command).unjudged.iter().any(|part| part.kind == UnjudgedKind::Unreadable),
            "{command}"
        );
    }
}

#[test]
fn a_write_has_its_path_its_reach_and_its_kind() {
    let seen = writes("bash", "cd out && rm -r old; cp b.json ../.github/agents/a.md");
    let paths: Vec<_> =
        seen.paths.iter().map(|written| (written.path.as_str(), written.recursive, written.config)).collect();
    assert_eq!(paths, [("out/old", true, None), ("out/../.github/agents/a.md", false, Some(ConfigKind::Agent))]);
}

#[test]
fn a_guard_takes_the_folder_and_the_language_from_its_payload() {
    let config_of = |tool: &str, arguments, platform| {
        let payload = json!({"session_id": "s", "cwd": "/repo/.github", "tool_name": tool, "tool_input": arguments});
        let (guard, mut options) = (Guard::new("pre", payload.to_string().as_bytes()), options());
        options.platform = platform;
        guard.writes(&guard.targets()[0], &options).unwrap().paths.first().and_then(|written| written.config)
    };
    let command = json!({"command": r"echo x > hooks\a.json; Remove-Item lsp.json"});
    assert_eq!(config_of("Bash", command.clone(), Platform::Windows), Some(ConfigKind::Hooks));
    assert_eq!(config_of("Bash", command, Platform::Linux), None);
    assert_eq!(
        config_of("create_file", json!({"filePath": "lsp.json"}), Platform::Linux),
        Some(ConfigKind::LspServers)
    );
    assert_eq!(config_of("create_directory", json!({"dirPath": "."}), Platform::Linux), None);
    assert_eq!(config_of("view", json!({"path": "lsp.json"}), Platform::Linux), None);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_mix_of_known_words_ends_and_keeps_an_earlier_write(
        rest in r#"((rm|cp|mv|ln|find|git|checkout|xargs|sed|tar|curl|cd|sh|pwsh|cmd|patch|python|awk|env|ren|gci|ni|-c|-i|-t|-I|-exec|-name|-Path|--|\{\}|\$a|a=|é|\.|\*|''|\(|\)|!|\||;|,) ?){0,14}"#,
    ) {
        for tool in ["bash", "powershell"] {
            prop_assert_eq!(&writes(tool, &format!("echo > first\n{rest}")).paths[0].path, "first");
        }
    }
}
