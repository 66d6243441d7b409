//! Files as editors and other systems save them, and files that are no layout at all.

use highball_protocol::Code;

use crate::{plans::*, x3d::MODULE};

const DOCUMENT: &str = "{\n\"version\": 1,\n\"name\": \"Süd – Junction\",\n\"pieces\": []\n}\n";

fn savings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let mut savings = vec![encoding_rs::WINDOWS_1252.encode(text).0.into_owned(), marked.clone().into_bytes()];
    for text in [text, &marked] {
        savings.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        savings.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    savings.extend(["\r\n", "\r"].map(|line_end| text.replace('\n', line_end).into_bytes()));
    savings
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    for text in [JUNCTION, DOCUMENT] {
        for bytes in savings(text) {
            assert_eq!(import(bytes).document, import(text).document);
        }
    }
    for bytes in savings(MODULE) {
        assert_eq!(highball_formats::read(&bytes), highball_formats::read(MODULE.as_bytes()));
    }
}

#[test]
fn line_numbers_hold_in_every_saving() {
    for bytes in savings(&JUNCTION.replace("E 19 0", "E x 0")) {
        assert_eq!(places(&refusal(bytes)), [(Code::BadPlan, 10)]);
    }
    for bytes in savings(&DOCUMENT.replace("[]", "[,]")) {
        assert_eq!(places(&refusal(bytes)), [(Code::BadJson, 4)]);
    }
}

/// One letter is all that a detector has to go by, and in other code pages it is another letter.
#[test]
fn a_short_title_in_windows_1252_keeps_its_letter() {
    let plan = JUNCTION.replace("Süd – Junction", "@");
    assert!(plan.is_ascii());
    let words = "Süd Märklin Gleisstück Weiße Öd Café Crèche Forêt Façade España Åby Køge Næs São Città Ísa 30° 2½ 4×8 ©Ann £5 Ann’s A–B";
    let letters =
        (0xc0..=0xff).map(char::from).flat_map(|it| [format!("{it}"), format!("Ba{it}en"), format!("{it}den")]);
    let misread = words.split(' ').map(str::to_owned).chain(letters).filter(|title| {
        let bytes = encoding_rs::WINDOWS_1252.encode(&plan.replace('@', title)).0.into_owned();
        import(bytes).document.name.as_ref() != Some(title)
    });
    assert_eq!(Vec::from_iter(misread), [""; 0]);
}

#[test]
fn a_letter_is_read_however_far_into_the_file_it_is() {
    let comments = "# ASCII\n".repeat(10_000);
    for text in [
        format!("{comments}{JUNCTION}"),
        format!("{JUNCTION}{comments}"),
        format!("#{}\n{JUNCTION}", "ü".repeat(20_000)),
    ] {
        assert_eq!(import(&text).document, import(JUNCTION).document);
    }
    let late = encoding_rs::WINDOWS_1252.encode(&(comments + JUNCTION)).0.into_owned();
    assert_eq!(import(late).document, import(JUNCTION).document);
}

#[test]
fn a_signature_in_a_layouts_text_does_not_make_it_another_file() {
    for text in [JUNCTION, DOCUMENT] {
        assert_eq!(import(text.replace("Süd – Junction", "%PDF")).document.name.as_deref(), Some("%PDF"));
    }
}

#[test]
fn white_space_and_comments_change_nothing() {
    for text in [
        JUNCTION.replace('\n', " \n\n# END\n"),
        JUNCTION.replace("\n\t", "\n"),
        JUNCTION.replace('\n', "\n    "),
        JUNCTION.trim_end().to_owned(),
        format!("\n\n{JUNCTION}\x1a"),
    ] {
        assert_eq!(import(text).document, import(JUNCTION).document);
    }
}

#[test]
fn a_wrong_file_is_told_what_it_is() {
    for (bytes, kind, line) in [
        (&b" \r\n"[..], "empty", 1),
        (b"\xff\xd8\xff\xe0\0\0", "JPEG", 0),
        (b"\x89PNG Software AnyRail", "PNG", 0),
        (b"\x1f\x8b\x08\0", "gzip), which cannot be imported; unpack", 0),
        (b"\xff\xfe\0\0{\0\0\0", "UTF-32", 0),
        (b"<!DOCTYPE html>", "web page", 1),
        (b"\r\n\r\n<layout/>", "XML", 3),
        (b"#X3D V3.2 utf8", "XML encoding", 1),
        (b"CONTENTS Acme track\nTURNOUT HO \"Acme\"\n", ".xtp", 1),
        (b"# Acme\nTURNOUT 1 \"Acme\"\n", ".xtp", 1),
        (b"[{}]", "JSON array", 1),
        (b"// Yard\n{}", "comments", 1),
        (b"```json\n{}\n```", "backticks", 1),
        (b"{\\rtf1", "rich text", 0),
        (b"\x01\x02\x03\0\0", "binary", 1),
        (b"\xfa\x02\x03A\0n\0y\0R\0a\0i\0l\x006\0", "AnyRail", 1),
        (b"<scarm/>", "SCARM", 1),
        (b"scarmouche", "text", 1),
    ] {
        let problems = refusal(bytes);
        assert_eq!(places(&problems), [(Code::UnknownFormat, line)]);
        assert!(problems[0].detail.contains(kind), "{}", problems[0]);
    }
}

#[test]
fn only_a_layout_document_may_be_longer_than_other_files() {
    let padded = |text: &str, padding: u8| {
        let mut file = text.as_bytes().to_vec();
        file.resize(highball_protocol::limits::DOCUMENT_BYTES + 1, padding);
        highball_formats::read(&file).map(|import| import.document.version).map_err(|problems| problems[0].code.clone())
    };
    assert_eq!(padded(r#"{ "version": 1, "pieces": [] }"#, b' '), Ok(1));
    assert_eq!(padded(JUNCTION, b' '), Err(Code::TooLarge));
    assert_eq!(padded("{", b'{'), Err(Code::TooMany));
}
