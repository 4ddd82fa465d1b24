//! Wording shared by messages.

use std::fmt::Display;

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let tolerated = (typed.chars().count() / 3).max(1);
    candidates
        .into_iter()
        .filter_map(|candidate| {
            let lower = candidate.to_lowercase();
            let distance = strsim::damerau_levenshtein(&typed, &lower);
            let shared = typed.chars().zip(lower.chars()).take_while(|(a, b)| a == b).count();
            // Among equals, prefer the same beginning, then the nearest letter: `vz` means `vy`.
            let letter = |word: &str| word.chars().nth(shared).map_or(0, u32::from);
            let rank = (distance, usize::MAX - shared, letter(&typed).abs_diff(letter(&lower)));
            let abbreviated = shared >= 3 && shared == typed.chars().count();
            (distance <= tolerated || abbreviated).then_some((rank, candidate))
        })
        .min()
        .map(|(_, candidate)| candidate)
}

/// "Did you mean ...?", or else the list to choose from.
pub fn suggest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<_> = candidates.into_iter().collect();
    match closest(typed, candidates.iter().copied()) {
        Some(best) => format!("Did you mean `{best}`?"),
        None if candidates.is_empty() => "There are none to choose from.".to_owned(),
        None => format!("Choose from {}.", listed(candidates.iter().map(|name| format!("`{name}`")))),
    }
}

/// A comma-separated list that stays readable however long its input.
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 12;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// "1 hit", "2 hits", "2 branches".
pub fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    let ending = match noun {
        _ if count == N::from(1) => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// "0:08.9", or "1:02:03" from an hour up.
#[cfg(feature = "cli")]
pub fn clock_time(seconds: f64) -> String {
    let tenths = (seconds * 10.0) as u64;
    let hours = tenths / 36_000;
    let minutes = tenths / 600 % 60;
    let whole = tenths / 10 % 60;
    match hours {
        0 => format!("{minutes}:{whole:02}.{}", tenths % 10),
        _ => format!("{hours}:{minutes:02}:{whole:02}"),
    }
}

/// Errors begin in lower case, or with a file's name, which must stay as it is.
#[cfg(feature = "cli")]
pub fn capitalized(text: &str) -> String {
    let mut text = text.to_owned();
    let first_word = text.split_once(' ').map_or("", |(word, _)| word);
    if !first_word.is_empty() && first_word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        text[..1].make_ascii_uppercase();
    }
    text
}

/// Such as "3 days ago".
#[cfg(feature = "cli")]
pub fn ago(age: std::time::Duration) -> String {
    let span = match age.as_secs() / 60 {
        0 => "a moment".to_owned(),
        minutes @ ..120 => counted(minutes, "minute"),
        minutes @ ..2_880 => counted(minutes / 60, "hour"),
        minutes => counted(minutes / 60 / 24, "day"),
    };
    format!("{span} ago")
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_word_character)
}

/// The words of a name such as `unitId` or `entity_id`, in lower case.
#[cfg(any(feature = "cli", feature = "import"))]
pub fn in_name(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        if character.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphabetic() { character } else { ' ' });
        previous = character;
    }
    spaced.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Text from a file, made safe to print: control characters would drive the terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

/// Cuts each absolute path down to its last part, because a folder gives away a user's name.
pub fn without_folders(text: &str) -> String {
    let is_boundary = |c: char| c.is_whitespace() || "\"'`([=".contains(c);
    let mut cut = String::new();
    let mut rest = text;
    while !rest.is_empty() {
        // Between quotes a path may hold spaces.
        let closing = cut.chars().last().filter(|c| "\"'`".contains(*c)).and_then(|quote| rest.find(quote));
        let candidate = &rest[..closing.or_else(|| rest.find(is_boundary)).unwrap_or(rest.len())];
        let is_absolute = matches!(candidate.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
        if let Some(last) = candidate.rfind(['/', '\\']).filter(|last| is_absolute && *last > 0) {
            rest = &rest[last + 1..];
        }
        let word = rest.split_inclusive(is_boundary).next().unwrap_or_default();
        cut.push_str(word);
        rest = &rest[word.len()..];
    }
    cut
}

/// A file name made of a title's words.
#[cfg(feature = "window")]
pub fn slug(title: &str) -> String {
    const LONGEST: usize = 48;
    let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug = words.join("-").to_lowercase();
    slug[..slug.floor_char_boundary(LONGEST)].trim_end_matches('-').to_owned()
}

/// `ron` and `serde_json` have the same limit.
pub const TOO_DEEP: &str = "it is nested deeper than the limit of 128";

/// Without the place, which an error gives in its own way.
#[cfg(any(feature = "cli", feature = "import"))]
pub fn json_problem(error: &serde_json::Error) -> String {
    let full = error.to_string();
    match full.rsplit_once(" at line ").map_or(&*full, |(problem, _)| problem) {
        _ if error.is_eof() => "the text ends too soon",
        "recursion limit exceeded" => TOO_DEEP,
        problem => problem,
    }
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_are_cut_from_messages() {
        assert_eq!(
            without_folders(r#"no /home/al/a.png, "C:\Users\Al B\b.png" or 1 / 2"#),
            r#"no a.png, "b.png" or 1 / 2"#
        );
    }

    #[test]
    fn suggests_the_nearest_slip_and_nothing_far_off() {
        assert_eq!(closest("vz", ["x", "y", "vx", "vy"]), Some("vy"));
        assert_eq!(closest("CLIMB", ["Idle", "Climb"]), Some("Climb"));
        assert_eq!(closest("grav", ["gravity", "rules"]), Some("gravity"));
        assert_eq!(closest("banana", ["gravity", "rules"]), None);
    }
}
