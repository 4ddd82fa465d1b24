//! Splitting an expression's text into tokens.

use super::diagnostic::{Diagnostic, Span};
use crate::base::{Tick, words};
use crate::inspect::Number;

/// Far beyond anything typed, and shallow enough to check and evaluate by recursion.
const MAX_TOKENS: usize = 600;

/// Longer symbols first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 26] = [
    "&&", "||", "==", "!=", "<=", ">=", "=>", "<<", ">>", "<", ">", "!", "=", "&", "|", "+", "-", "*", "/", "%", "(",
    ")", "[", "]", ".", ",",
];

#[derive(Clone, Debug)]
pub enum Token<'a> {
    Number(Number),
    Text(String),
    Word(&'a str),
    Symbol(&'static str),
    End,
}

pub fn tokens(text: &str) -> Result<Vec<(Token<'_>, Span)>, Diagnostic> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let follows_dot = matches!(tokens.last(), Some((Token::Symbol("."), _)));
        let follows_value =
            matches!(tokens.last(), Some((Token::Word(_) | Token::Symbol(")" | "]") | Token::Number(_), _)));
        let is_bare_fraction = !follows_value && first == '.' && rest[1..].starts_with(|c: char| c.is_ascii_digit());
        let (token, length) = match first {
            '0'..='9' if follows_dot => number(rest, start, length_while(rest, |c| c.is_ascii_digit()))?,
            _ if first.is_ascii_digit() || is_bare_fraction => number(rest, start, number_length(rest))?,
            '"' | '\'' => quoted(rest, start, first)?,
            _ if words::is_word_character(first) => {
                word(&rest[..length_while(rest, words::is_word_character)], follows_dot)
            }
            _ => symbol(rest, start, first)?,
        };
        tokens.push((token, start..start + length));
        if tokens.len() > MAX_TOKENS {
            let message = format!("the expression has more than {MAX_TOKENS} parts");
            return Err(Diagnostic::new(
                start..start + length,
                message,
                "Shorten it; `any` and `all` cover a whole list.",
            ));
        }
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

fn length_while(text: &str, keep: impl Fn(char) -> bool) -> usize {
    text.find(|c| !keep(c)).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let length = length_while(text, |c| c == '.' || words::is_word_character(c));
    match text[length..].strip_prefix(['-', '+']) {
        // The `e` of `0x1e+2` is a digit.
        Some(exponent) if text[..length].ends_with(['e', 'E']) && Number::radix_of(text).is_none() => {
            length + 1 + length_while(exponent, |c| c.is_ascii_digit())
        }
        _ => length,
    }
}

fn number(text: &str, start: usize, length: usize) -> Result<(Token<'static>, usize), Diagnostic> {
    let digits = &text[..length];
    let (number, help) = match Number::radix_of(digits) {
        Some(16) => (Number::parse_prefixed(digits), "After `0x`, write up to 32 of the digits 0 to 9 and A to F."),
        Some(_) => (Number::parse_prefixed(digits), "After `0b`, write up to 128 of the digits 0 and 1."),
        None => (Number::parse(&digits.replace('_', "")), "Write it like 12, 0.5, 1e-9, 0x75 or 0b101."),
    };
    let malformed = || Diagnostic::new(start..start + length, format!("`{digits}` is not a number"), help);
    Ok((Token::Number(number.ok_or_else(malformed)?), length))
}

fn word(word: &str, is_field: bool) -> (Token<'_>, usize) {
    let operators = [("and", "&&"), ("or", "||"), ("not", "!")];
    let operator = operators.iter().find(|(name, _)| !is_field && word.eq_ignore_ascii_case(name));
    (operator.map_or(Token::Word(word), |(_, symbol)| Token::Symbol(symbol)), word.len())
}

fn quoted(text: &str, start: usize, quote: char) -> Result<(Token<'static>, usize), Diagnostic> {
    let mut content = String::new();
    let mut characters = text.char_indices().skip(1);
    while let Some((offset, character)) = characters.next() {
        match character {
            _ if character == quote => return Ok((Token::Text(content), offset + 1)),
            '\\' => content.extend(characters.next().map(|(_, escaped)| match escaped {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            })),
            _ => content.push(character),
        }
    }
    Err(Diagnostic::new(start..start + text.len(), "this text never ends", format!("Close it with {quote}.")))
}

fn symbol(text: &str, start: usize, first: char) -> Result<(Token<'static>, usize), Diagnostic> {
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        return Ok((Token::Symbol(symbol), symbol.len()));
    }
    let help = match first {
        '^' => "Write `xor(a, b)`.",
        '~' => "Flip bits with `xor`, as in `xor(a, 0xFF)`.",
        '$' => "Write a hexadecimal number like `0x75`.",
        ':' => "Write a variant by its bare name, as in `player.motion == Fall`.",
        '“' | '”' | '‘' | '’' => "Use straight quotes.",
        '−' | '–' => "Use a plain `-`.",
        _ => "Remove it.",
    };
    Err(Diagnostic::new(
        start..start + first.len_utf8(),
        format!("`{}` has no meaning here", first.escape_debug()),
        help,
    ))
}

/// The expression for a part of a run whose tick 0 was `first`, so that `tick` means what it did.
pub fn with_ticks_counted_from(text: &str, first: Tick) -> String {
    let mut shifted = text.to_owned();
    if first == Tick::ZERO {
        return shifted;
    }
    let tokens = tokens(text).unwrap_or_default();
    for (index, (token, span)) in tokens.iter().enumerate().rev() {
        let is_field = index > 0 && matches!(tokens[index - 1].0, Token::Symbol("."));
        if matches!(token, Token::Word("tick")) && !is_field {
            shifted.replace_range(span.clone(), &format!("(tick + {first})"));
        }
    }
    shifted
}
