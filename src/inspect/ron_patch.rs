//! Changing values in a RON file while its comments, order and spacing stay.

use std::ops::Range;

use crate::base::words;

/// `file` says what `old` says, and is changed to say what `new` does. Those two are written by
/// the serialiser, with every field. `None` if one of them is not RON.
pub fn patch(file: &str, old: &str, new: &str) -> Option<String> {
    let [in_file, in_old, in_new] = [file, old, new].map(|text| Scanner { text, at: 0 }.document());
    let Some(in_file) = in_file else {
        let is_blank = Scanner { text: file, at: 0 }.peek().is_none();
        return is_blank.then(|| format!("{}\n{new}\n", file.trim_end()).trim_start().to_owned());
    };
    let mut patcher = Patcher { file, old, new, splices: Vec::new() };
    patcher.node(&in_file, &in_old?, &in_new?);
    patcher.splices.sort_by_key(|(range, _)| range.start);
    let mut patched = file.to_owned();
    patcher.splices.into_iter().rev().for_each(|(range, text)| patched.replace_range(range, &text));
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
        let has_same_parts = old.name == new.name && old.keys() == new.keys() && in_file.children.is_some();
        let is_spelt_alike = in_file.keys().iter().all(|key| new.keys().contains(key))
            && (new.name.is_empty() || in_file.name == new.name);
        let Some(children) = new.children.as_ref().filter(|_| has_same_parts && is_spelt_alike) else {
            return self.splices.push((in_file.span.clone(), self.new[new.span.clone()].to_owned()));
        };
        let mut additions = Vec::new();
        for (position, (key, new)) in children.iter().enumerate() {
            match (in_file.child(key, position), old.child(key, position)) {
                (Some(in_file), Some(old)) => self.node(in_file, old, new),
                (None, Some(old)) if self.old[old.span.clone()] != self.new[new.span.clone()] => {
                    additions.push(format!("{key}: {}", &self.new[new.span.clone()]));
                }
                _ => {}
            }
        }
        if !additions.is_empty() {
            self.add_fields(in_file, &additions);
        }
    }

    /// After the last field and its comment, laid out as the others are.
    fn add_fields(&mut self, parent: &Node<'_>, fields: &[String]) {
        let last = parent.children.iter().flatten().last().map(|(_, node)| &node.span);
        if let Some(end) =
            last.map(|last| last.end).filter(|end| Scanner { text: self.file, at: *end }.peek() != Some(','))
        {
            self.splices.push((end..end, ",".to_owned()));
        }
        let at = self.file[..parent.span.end - 1].trim_end().len();
        let text = if self.file[at..parent.span.end].contains('\n') {
            let line = last.and_then(|last| self.file[..last.start].rsplit('\n').next()).unwrap_or("    ");
            let (indent, newline) =
                (&line[..line.len() - line.trim_start().len()], if self.file.contains('\r') { "\r\n" } else { "\n" });
            fields.iter().map(|field| format!("{newline}{indent}{field},")).collect()
        } else {
            format!("{}{}", if last.is_some() { " " } else { "" }, fields.join(", "))
        };
        self.splices.push((at..at, text));
    }
}

/// Finds where values begin and end, in text that the `ron` crate has already accepted.
struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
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
        let mut open_comments = 0;
        loop {
            let (rest, next) = (self.rest(), self.rest().chars().next()?);
            self.at += match rest.get(..2) {
                Some(mark @ ("/*" | "*/")) => {
                    open_comments += if mark == "/*" { 1 } else { -1 };
                    mark.len()
                }
                Some("//") if open_comments == 0 => rest.find('\n').unwrap_or(rest.len()),
                _ if open_comments > 0 || next.is_whitespace() || next == '\u{FEFF}' => next.len_utf8(),
                _ => return Some(next),
            };
        }
    }

    fn value(&mut self) -> Option<Node<'a>> {
        self.peek()?;
        let (start, rest) = (self.at, self.rest());
        let name = &rest[..rest.find(|c| !words::is_word_character(c) && !"+-.#".contains(c)).unwrap_or(rest.len())];
        self.at += name.len();
        let (after_name, mut children) = (self.at, None);
        match self.peek() {
            Some(quote @ ('"' | '\'')) => self.quoted(quote, name)?,
            Some('(' | '[' | '{') => children = Some(self.children()?),
            _ if name.is_empty() => return None,
            _ => self.at = after_name,
        }
        Some(Node { span: start..self.at, name, children })
    }

    fn quoted(&mut self, quote: char, prefix: &str) -> Option<()> {
        let (end, is_raw) = (format!("{quote}{}", prefix.trim_start_matches(['b', 'r'])), prefix.contains('r'));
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
    fn fields_are_added_to_a_file_that_lacks_them() {
        let new = OLD.replace("Off", "On");
        assert_eq!(patch("(a: 1)", OLD, &new).unwrap(), "(a: 1, mode: On)");
        assert_eq!(patch("()", OLD, &new).unwrap(), "(mode: On)");
        assert_eq!(patch("(\r\n  a: 1,\r\n)", OLD, &new).unwrap(), "(\r\n  a: 1,\r\n  mode: On,\r\n)");
        assert_eq!(patch("// nothing yet\n", OLD, &new).unwrap(), format!("// nothing yet\n{new}\n"));
    }
}
