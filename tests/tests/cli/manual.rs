//! The README and the manual are true to the programs. `CONTRIBUTING.md` says how to mark an example.
#![cfg(unix)]

mod page;

use std::{collections::BTreeSet, env, fs, os::unix::fs::symlink, path::Path, process::Stdio};

use futures_util::{StreamExt, stream};
use highball_tests::{ADMIN, PATIENCE, Server, program};
use tokio::{process::Command, time::timeout};

use self::page::{Page, root};
use crate::User;

fn help(name: &str, subcommands: &[&str]) -> String {
    let output = std::process::Command::new(program(name)).args(subcommands).arg("--help").output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

/// The subcommands that a `--help` lists.
fn commands(help: &str) -> Vec<&str> {
    let list = help.split_once("Commands:\n").map_or("", |(_, rest)| rest.split("\n\n").next().unwrap());
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).collect()
}

/// The flags and variables in a text.
fn settings(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
    words.filter(|word| word.starts_with("--") || word.starts_with("HIGHBALL_")).collect()
}

/// The files that examples take for granted.
fn furnish(home: &Path) {
    fs::copy(root().join("tests/golden/export.xtc"), home.join("my-plan.xtc")).unwrap();
    let corners = ["0 0 0", "8 0 0", "0 0 80", "8 0 72", "80 0 80", "72 0 72", "80 0 0", "72 0 8"];
    let quad = |side: usize| {
        let [p0, p1, p2, p3] = [0, 1, 3, 2].map(|corner| corners[(2 * side + corner) % 8]);
        format!(r#"<quad p0="{p0}" p1="{p1}" p2="{p2}" p3="{p3}"/>"#)
    };
    fs::create_dir(home.join("hacienda")).unwrap();
    fs::write(home.join("hacienda/quads.xml"), format!("<quads>{}</quads>", (0..4).map(quad).collect::<String>()))
        .unwrap();
}

/// Runs a page's examples in order, on a server of its own, and gives the number of them or their failure.
async fn run_examples(page: &Page) -> Result<usize, String> {
    let to_run = page.blocks.iter().filter(|block| block.language == "sh" && !block.remark.starts_with("not run: "));
    let examples: Vec<_> = to_run.map(|block| block.text.as_str()).collect();
    if examples.is_empty() {
        return Ok(0);
    }
    let server = Server::start_with(|command| command).await;
    let user = User::admin_of(&server).await;
    let home = user.home.path();
    furnish(home);
    for block in &page.blocks {
        if let Some(name) = block.remark.strip_prefix("saved as ") {
            fs::write(home.join(name), &block.text).unwrap();
        }
    }

    // With only these on the path, an example that lacks its mark fails before it can install or start anything.
    let path = tempfile::tempdir().unwrap();
    let installed =
        |name| env::split_paths(&env::var_os("PATH").unwrap()).map(|it| it.join(name)).find(|it| it.exists()).unwrap();
    for tool in [program("highball"), program("highball-server"), installed("curl")] {
        symlink(&tool, path.path().join(tool.file_name().unwrap())).unwrap();
    }
    let script = examples.concat().replace("http://127.0.0.1:8080", &server.url).replace(" TOKEN", " $TOKEN");
    let mut shell = Command::new(installed("bash"));
    shell
        .args(["--norc", "-euxo", "pipefail", "-c", &script])
        .current_dir(home)
        .stdin(Stdio::null())
        .kill_on_drop(true);
    shell.env_clear().env("PATH", path.path()).env("HIGHBALL_CONFIG", home.join("config")).env("TOKEN", ADMIN);
    let output = timeout(PATIENCE, shell.output()).await.unwrap().unwrap();
    if output.status.success() {
        return Ok(examples.len());
    }
    let [said, traced] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    Err(format!("{}:\n{said}{traced}", page.path.display()))
}

#[tokio::test]
async fn every_shell_example_runs() {
    let pages = Page::all();
    let outcomes: Vec<_> = stream::iter(&pages).map(run_examples).buffer_unordered(4).collect().await;
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(outcomes.iter().flatten().sum::<usize>() > 10, "the examples were not found");
}

#[tokio::test]
async fn every_example_of_a_layout_document_is_accepted() {
    let (user, pages) = (User::new(), Page::all());
    let blocks = pages.iter().flat_map(|page| &page.blocks);
    let documents: Vec<_> = blocks.filter(|it| it.language == "json" && it.text.contains("\"pieces\"")).collect();
    assert!(!documents.is_empty());
    for document in documents {
        let output = user.run("check -", &document.text).await;
        assert!(output.status.success(), "{}{output:?}", document.text);
    }
}

#[test]
fn every_link_leads_somewhere_and_the_index_to_every_page() {
    let (pages, index) = (Page::all(), Page::read("docs/README.md"));
    let mut faults = Vec::new();
    for page in &pages {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let here = root().join(&page.path);
            let target = if file.is_empty() { here } else { here.parent().unwrap().join(file) };
            if !target.exists() || !anchor.is_empty() && !Page::read(target).anchors.iter().any(|it| it == anchor) {
                faults.push(format!("{} links to {link}", page.path.display()));
            }
        }
        if let Ok(name) = page.path.strip_prefix("docs")
            && page.path != index.path
            && !index.links.iter().any(|link| name == Path::new(link))
        {
            faults.push(format!("the index lacks {}", name.display()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_setting_and_command_is_in_the_manual() {
    let (server, client) = (help("highball-server", &[]), help("highball", &[]));
    let documented = Page::read("docs/reference/server.md").spans.join(" ") + " --help --version";
    let missing = &settings(&server) - &settings(&documented);
    assert!(missing.is_empty(), "docs/reference/server.md lacks {missing:?}");

    let named = Page::read("docs/reference/cli.md").spans;
    let missing: Vec<_> = commands(&client).into_iter().filter(|name| !named.iter().any(|it| it == name)).collect();
    assert!(missing.is_empty(), "docs/reference/cli.md lacks {missing:?}");
}

#[test]
fn every_command_that_a_sentence_names_exists_with_its_flags() {
    for span in Page::all().iter().flat_map(|page| &page.spans).collect::<BTreeSet<_>>() {
        let Some((name @ ("highball" | "highball-server"), arguments)) = span.split_once(' ') else { continue };
        let (mut subcommands, mut usage) = (Vec::new(), help(name, &[]));
        for word in arguments.split(' ').take_while(|word| word.starts_with(char::is_lowercase)) {
            if commands(&usage).is_empty() {
                break;
            }
            assert!(commands(&usage).contains(&word), "`{span}`: there is no `{word}`");
            subcommands.push(word);
            usage = help(name, &subcommands);
        }
        assert!(settings(arguments).is_subset(&settings(&usage)), "`{span}` has a flag that is not in:\n{usage}");
    }
}
