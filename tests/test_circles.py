"""Runs tests/circles on small crates and packages."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path


def check(manifest="Cargo.toml", ending=".rs", **files):
    """Each argument is a file under `src`, with `__` for a slash."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, manifest).touch()
        for name, text in files.items():
            file = Path(folder, "src", name.replace("__", "/") + ending)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        command = [sys.executable, Path(__file__).with_name("circles"), folder]
        return subprocess.run(command, capture_output=True, text=True, check=False)


class Circles(unittest.TestCase):
    def assert_circle(self, members, **files):
        result = check(**files)
        self.assertEqual((result.returncode, result.stderr), (1, ""))
        self.assertIn(f": {members}\n", result.stdout)

    def assert_clean(self, **files):
        result = check(**files)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "", ""))

    def test_a_circle_is_reported_with_its_files_and_names(self):
        result = check(lib="mod a; mod b;", a="use crate::{b::{self, B as C}};", b="fn f() { super::a::go::<u8>() }")
        self.assertEqual(result.returncode, 1)
        expected = [
            "A circle under src/lib.rs: a, b",
            "  a -> b",
            "    src/a.rs: crate::b, crate::b::B",
            "  b -> a",
            "    src/b.rs: super::a::go",
        ]
        self.assertEqual(result.stdout.splitlines(), expected)

    def test_between_the_pages_folders_through_a_type_and_a_lazy_import(self):
        page = {"manifest": "package.json", "ending": ".tsx", "a__x": 'import type { Y } from "../b/y";', "b__y": ""}
        self.assert_circle("a, b", b__z='await import("../a/x");', **page)
        self.assert_clean(b__z='import { Y } from "./y"; import { h } from "preact";', **page)

    def test_through_a_third_module(self):
        files = {"a": "use crate::b;", "b": "use crate::c;", "c": "use crate::{a, d};", "d": ""}
        self.assert_circle("a, b, c", lib="mod a; mod b; mod c; mod d;", **files)

    def test_between_folders_whose_files_have_no_circle(self):
        files = {"a__x": "use crate::b::y::Y;", "b__y": "", "b__z": "use super::super::a::A;"}
        self.assert_circle("a, b", lib="mod a; mod b;", a="mod x;", b="mod y; mod z;", **files)

    def test_inside_a_folder_of_a_program(self):
        files = {"bin__p__a__x": "use super::y::Y;", "bin__p__a__y": "use crate::a;\nfn f(_: a::x::X) {}"}
        self.assert_circle("x, y", bin__p__main="mod a;", bin__p__a__mod="mod x; mod y;", **files)

    def test_through_a_parents_re_exports(self):
        lib = "mod a; mod b; pub use a::A as First; pub use self::b::*;"
        self.assert_circle("a, b", lib=lib, a="use crate::B;", b="use super::First; pub struct B;")

    def test_through_a_glob_of_the_parent(self):
        self.assert_circle("a, b", lib="mod a; mod b; use b::B;", a="use super::*; fn f(_: B) {}", b="use crate::a;")

    def test_one_way_imports_and_a_parents_own_items_pass(self):
        self.assert_clean(lib="mod a; mod b; use a::A; struct Own;", a="use crate::{Own, b::B};", b="use super::Own;")

    def test_comments_strings_and_test_code_are_not_imports(self):
        b = """// crate::a::A
            const QUOTE: char = '"'; const TEXT: &'static str = "crate::a::A"; const RAW: &str = r#"" crate::a::A"#;
            #[cfg(test)] mod tests { use crate::a::A; }"""
        self.assert_clean(lib="mod a; mod b;", a="use crate::b::B;", b=b)

    def test_code_after_a_test_module_is_read(self):
        self.assert_circle("a, b", lib="mod a; mod b;", a="use crate::b;", b="#[cfg(test)] mod tests; use crate::a;")

    def test_a_folder_with_no_crate_fails(self):
        self.assertIn("no Rust crate", check().stderr)
