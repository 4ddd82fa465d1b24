//! Changing values in a RON file while its comments, order and spacing stay.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::words;

/// `file` says what `old` says, and is changed to say what `new` does. Those two are written by
/// the serialiser, with every field. `None` if one of them is not RON.
pub fn patch(file: &str, old: &str, new: &str) -> Option<String> {
    let [in_file, in_old, in_new] = [file, old, new].map(|text| Scanner::new(text, 0).document());
    let Some(in_file) = in_file else {
        let is_blank = Scanner::new(file, 0).peek().is_none();
        return is_blank.then(|| format!("{}\n{new}\n", file.trim_end()).trim_start().to_owned());
    };
    let mut patcher = Patcher { file, old, new, splices: Vec::new() };
    patcher.node(&in_file, &in_old?, &in_new?);
    patcher.splices.sort_by_key(|(range, _)| range.start);
    let mut patched = file.to_owned();
    let newline = if file.contains("\r\n") { "\r\n" } else { "\n" };
    for (range, text) in patcher.splices.into_iter().rev() {
        patched.replace_range(range, &text.replace('\n', newline));
    }
    Some(patched)
}

struct Node<'a> {
    span: Range<usize>,
    /// The name before its bracket, as in `Some(` or `Rolled(`.
    name: &'a str,
    /// Each with its field name or map key, which is empty in a list or tuple.
    children: Option<Vec<(&'a str, Node<'a>)>>,
}

impl<'a> Node<'a> {
    fn child(&self, key: &str, position: usize) -> Option<&Self> {
        let mut children = self.children.iter().flatten();
        if key.is_empty() { children.nth(position) } else { children.find(|(own, _)| *own == key) }
            .map(|(_, node)| node)
    }

    fn keys(&self) -> Vec<&'a str> {
        self.children.iter().flatten().map(|(key, _)| *key).collect()
    }
}

struct Patcher<'a> {
    file: &'a str,
    old: &'a str,
    new: &'a str,
    splices: Vec<(Range<usize>, String)>,
}

impl Patcher<'_> {
    fn node(&mut self, in_file: &Node<'_>, old: &Node<'_>, new: &Node<'_>) {
        if self.old[old.span.clone()] == self.new[new.span.clone()] {
            return;
        }
        let children = match &new.children {
            Some(children) if can_patch_inside(in_file, old, new) => children,
            _ => return self.replace(in_file, new),
        };
        let mut additions = Vec::new();
        for (position, (key, new)) in children.iter().enumerate() {
            let text = &self.new[new.span.clone()];
            match (in_file.child(key, position), old.child(key, position)) {
                (Some(in_file), Some(old)) => self.node(in_file, old, new),
                (Some(in_file), None) => self.replace(in_file, new),
                (None, Some(old)) if self.old[old.span.clone()] == *text => {}
                (None, _) if key.is_empty() => additions.push(text.to_owned()),
                (None, _) => additions.push(format!("{key}: {text}")),
            }
        }
        if !additions.is_empty() {
            self.add_fields(in_file, &additions);
        }
    }

    /// The comments inside the old value move to the top of the new one.
    fn replace(&mut self, in_file: &Node<'_>, new: &Node<'_>) {
        let mut scanner = Scanner::new(self.file, in_file.span.start);
        scanner.value();
        let indent = indent_at(self.file, in_file.span.start);
        let kept = scanner.comments.into_iter().filter(|(start, _)| in_file.span.contains(start));
        let mut comments: String = kept.map(|(_, comment)| format!("\n{indent}    {comment}")).collect();

        let text = &self.new[new.span.clone()];
        let (opening, rest) = text.split_at(if new.children.is_some() { new.name.len() + 1 } else { 0 });
        if !comments.is_empty() && !rest.starts_with('\n') {
            comments += &format!("\n{indent}    ");
        }
        self.splices.push((in_file.span.clone(), format!("{opening}{comments}{rest}")));
    }

    /// After the last field and its comment, laid out as the others are.
    fn add_fields(&mut self, parent: &Node<'_>, fields: &[String]) {
        let last = parent.children.iter().flatten().last().map(|(_, node)| &node.span);
        if let Some(end) = last.map(|last| last.end).filter(|end| Scanner::new(self.file, *end).peek() != Some(',')) {
            self.splices.push((end..end, ",".to_owned()));
        }
        let at = self.file[..parent.span.end - 1].trim_end().len();
        let text = if self.file[at..parent.span.end].contains('\n') {
            let indent = last.map_or("    ", |last| indent_at(self.file, last.start));
            fields.iter().map(|field| format!("\n{indent}{field},")).collect()
        } else {
            format!("{}{}", if last.is_some() { " " } else { "" }, fields.join(", "))
        };
        self.splices.push((at..at, text));
    }
}

/// Whether the new value only changes or adds parts, each of which can be found in the file.
fn can_patch_inside(in_file: &Node<'_>, old: &Node<'_>, new: &Node<'_>) -> bool {
    let file_keys = in_file.keys();
    let old_keys = old.keys();
    let new_keys = new.keys();
    let is_same_kind = old.name == new.name && (new.name.is_empty() || in_file.name == new.name);
    let parts_match = if new_keys.contains(&"") {
        let is_positional = file_keys.iter().all(|key| key.is_empty());
        is_positional && file_keys.len() == old_keys.len() && (1..=new_keys.len()).contains(&old_keys.len())
    } else {
        file_keys.iter().all(|key| new_keys.contains(key))
    };
    in_file.children.is_some() && is_same_kind && parts_match
}

fn indent_at(text: &str, offset: usize) -> &str {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start().len()]
}

/// Finds where values begin and end, in text that the `ron` crate has already accepted.
struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// Those that it has passed, by where they begin.
    comments: BTreeMap<usize, &'a str>,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, at: usize) -> Self {
        Self { text, at, comments: BTreeMap::new() }
    }

    fn document(mut self) -> Option<Node<'a>> {
        while self.peek()? == '#' {
            self.at += self.rest().find(']')? + 1;
        }
        self.value()
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next character after white space and comments.
    fn peek(&mut self) -> Option<char> {
        loop {
            let rest = self.rest();
            let next = rest.chars().next()?;
            let length = match rest.get(..2) {
                Some("//") => rest.find(['\r', '\n']).unwrap_or(rest.len()),
                Some("/*") => block_comment_length(rest)?,
                _ if next.is_whitespace() || next == '\u{FEFF}' => next.len_utf8(),
                _ => return Some(next),
            };
            if next == '/' {
                self.comments.insert(self.at, &rest[..length]);
            }
            self.at += length;
        }
    }

    fn value(&mut self) -> Option<Node<'a>> {
        self.peek()?;
        let start = self.at;
        let rest = self.rest();
        let name = &rest[..rest.find(|c| !words::is_word_character(c) && !"+-.#".contains(c)).unwrap_or(rest.len())];
        self.at += name.len();
        let after_name = self.at;
        let mut children = None;
        match self.peek() {
            Some(quote @ ('"' | '\'')) => self.quoted(quote, name)?,
            Some('(' | '[' | '{') => children = Some(self.children()?),
            _ if name.is_empty() => return None,
            _ => self.at = after_name,
        }
        Some(Node { span: start..self.at, name, children })
    }

    fn quoted(&mut self, quote: char, prefix: &str) -> Option<()> {
        let end = format!("{quote}{}", prefix.trim_start_matches(['b', 'r']));
        let is_raw = prefix.contains('r');
        self.at += 1;
        while !self.rest().starts_with(&end) {
            let skipped = if !is_raw && self.rest().starts_with('\\') { 2 } else { 1 };
            self.at += self.rest().char_indices().nth(skipped)?.0;
        }
        self.at += end.len();
        Some(())
    }

    fn children(&mut self) -> Option<Vec<(&'a str, Node<'a>)>> {
        let mut children = Vec::new();
        self.at += 1;
        while !matches!(self.peek()?, ')' | ']' | '}') {
            let first = self.value()?;
            let has_key = self.peek()? == ':';
            self.at += usize::from(has_key);
            children.push(if has_key { (&self.text[first.span], self.value()?) } else { ("", first) });
            self.at += usize::from(self.peek()? == ',');
        }
        self.at += 1;
        Some(children)
    }
}

/// Block comments nest.
fn block_comment_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut at = 0;
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => {
                depth += 1;
                at += 2;
            }
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => {
                depth -= 1;
                at += 2;
            }
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::patch;

    const OLD: &str = "(a: 1.0, s: \"x)\", inner: (b: 2, list: [1, 2]), mode: Off)";

    #[test]
    fn only_what_changed_is_rewritten() {
        let file =
            "// top\nTuning(\n\tinner: (list: [1, /* two */ 2], b: 0x2), // keep\n\ts: r#\"x)\"#,\n\ta: 1 // last\n)\n";
        let new = "(a: 1.5, s: \"x)\", inner: (b: 2, list: [1, 3]), mode: On(4))";
        let expected = "// top\nTuning(\n\tinner: (list: [1, /* two */ 3], b: 0x2), // keep\n\ts: r#\"x)\"#,\n\ta: 1.5, // last\n\tmode: On(4),\n)\n";
        assert_eq!(patch(file, OLD, new).unwrap(), expected);
        assert_eq!(patch(file, OLD, OLD).unwrap(), file);
    }

    #[test]
    fn comments_outlast_a_list_that_grows_or_shrinks() {
        let file = "(list: [\n  1, // one\n  /* two /* 2 */ */ 2,\n])";
        let old = "(list: [1, 2])";
        let grown = "(list: [\n  1, // one\n  /* two /* 2 */ */ 2,\n  3,\n])";
        assert_eq!(patch(file, old, "(list: [1, 2, 3])").unwrap(), grown);
        let shrunk = "(list: [\n    // one\n    /* two /* 2 */ */\n    2])";
        assert_eq!(patch(file, old, "(list: [2])").unwrap(), shrunk);
    }

    #[test]
    fn fields_are_added_to_a_file_that_lacks_them() {
        let new = OLD.replace("Off", "On");
        assert_eq!(patch("(a: 1)", OLD, &new).unwrap(), "(a: 1, mode: On)");
        assert_eq!(patch("()", OLD, &new).unwrap(), "(mode: On)");
        assert_eq!(patch("(\r\n  a: 1,\r\n)", OLD, &new).unwrap(), "(\r\n  a: 1,\r\n  mode: On,\r\n)");
        assert_eq!(patch("// nothing yet\n", OLD, &new).unwrap(), format!("// nothing yet\n{new}\n"));
    }
}
