//! The tokens of JSON as engines write it: with bare `nan` and `inf`, and a comma before a closing bracket.

use std::borrow::Cow;

use crate::inspect::Number;

const DEEPEST: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxError {
    EndsTooSoon,
    Expected(&'static str),
    TooDeep,
}

impl std::fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::EndsTooSoon => f.write_str("the text ends too soon"),
            Self::Expected(what) => write!(f, "expected {what}"),
            Self::TooDeep => write!(f, "it is nested more than {DEEPEST} deep"),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Token<'a> {
    Null,
    Bool(bool),
    Number(&'a [u8]),
    Text(Quoted<'a>),
    /// The opening bracket.
    List,
    Object,
}

/// A string as it is written, with its quotes.
#[derive(Clone, Copy)]
pub struct Quoted<'a>(pub &'a [u8]);

impl<'a> Quoted<'a> {
    #[inline]
    pub fn inside(self) -> &'a [u8] {
        &self.0[1..self.0.len() - 1]
    }

    /// One with a wrong escape, such as a Windows path, stays as it is written.
    pub fn text(self) -> Cow<'a, str> {
        let unescaped = self.0.contains(&b'\\').then(|| serde_json::from_slice(self.0).ok()).flatten();
        unescaped.map_or_else(|| String::from_utf8_lossy(self.inside()), Cow::Owned)
    }
}

/// An integer past 64 bits becomes a float, as in most readers of JSON.
pub fn number_of(digits: &[u8]) -> Number {
    let text = str::from_utf8(digits).unwrap_or_default();
    let integer = text.parse().map(Number::Int).or_else(|_| text.parse::<u64>().map(|wide| Number::Wide(wide.into())));
    integer.ok().filter(|_| text != "-0").unwrap_or_else(|| Number::Double(text.parse().unwrap_or(f64::NAN)))
}

#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a [u8],
    /// After an error, where it is.
    pub at: usize,
    depth: u32,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0, depth: 0 }
    }

    /// The next byte that is no space.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.get(self.at)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn since(&self, start: usize) -> &'a [u8] {
        &self.text[start..self.at]
    }

    #[cold]
    fn expected(&self, what: &'static str) -> SyntaxError {
        if self.rest().is_empty() { SyntaxError::EndsTooSoon } else { SyntaxError::Expected(what) }
    }

    #[inline(always)]
    pub fn token(&mut self) -> Result<Token<'a>, SyntaxError> {
        match self.peek() {
            Some(b'"') => self.quoted().map(Token::Text),
            Some(b'{') => self.open(Token::Object),
            Some(b'[') => self.open(Token::List),
            _ => self.plain_number().map_or_else(|| self.word(), Ok),
        }
    }

    #[inline(always)]
    fn open(&mut self, token: Token<'a>) -> Result<Token<'a>, SyntaxError> {
        if self.depth == DEEPEST {
            return Err(SyntaxError::TooDeep);
        }
        self.depth += 1;
        self.at += 1;
        Ok(token)
    }

    /// Moves to the next element or member. At the end of the list or object, it moves past `closing`.
    #[inline(always)]
    pub fn has_next(&mut self, closing: u8, is_first: bool) -> Result<bool, SyntaxError> {
        match self.peek() {
            Some(b',') if !is_first => self.at += 1,
            Some(byte) if is_first || byte == closing => {}
            _ => return Err(self.expected(if closing == b'}' { "`,` or `}`" } else { "`,` or `]`" })),
        }
        let is_closed = self.peek() == Some(closing);
        if is_closed {
            self.at += 1;
            self.depth -= 1;
        }
        Ok(!is_closed)
    }

    /// With the colon after it.
    #[inline]
    pub fn key(&mut self) -> Result<Quoted<'a>, SyntaxError> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a key in quotes"));
        }
        let key = self.quoted()?;
        self.colon().map(|()| key)
    }

    #[inline(always)]
    fn colon(&mut self) -> Result<(), SyntaxError> {
        if self.peek() != Some(b':') {
            return Err(self.expected("`:`"));
        }
        self.at += 1;
        Ok(())
    }

    #[inline(always)]
    fn quoted(&mut self) -> Result<Quoted<'a>, SyntaxError> {
        let start = self.at;
        let mut end = start + 1;
        loop {
            match self.text.get(end) {
                Some(b'"') => break,
                Some(b'\\') => end += 2,
                Some(b'\n' | b'\r') | None => {
                    self.at = end.min(self.text.len());
                    return Err(self.expected("a closing quote"));
                }
                Some(_) => end += 1,
            }
        }
        self.at = end + 1;
        Ok(Quoted(self.since(start)))
    }

    /// Most numbers are digits with a sign and a point.
    #[inline(always)]
    pub fn plain_number(&mut self) -> Option<Token<'a>> {
        let rest = self.rest();
        let sign = usize::from(rest.first() == Some(&b'-'));
        let mut end = end_of_digits(rest, sign);
        if end == sign {
            return None;
        }
        if rest.get(end) == Some(&b'.') {
            end = end_of_digits(rest, end + 1);
        }
        if matches!(rest.get(end), Some(b'e' | b'E')) {
            return None;
        }
        self.at += end;
        Some(Token::Number(&rest[..end]))
    }

    fn word(&mut self) -> Result<Token<'a>, SyntaxError> {
        let rest = self.rest();
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let token = match &rest[..length] {
            b"true" | b"True" => Token::Bool(true),
            b"false" | b"False" => Token::Bool(false),
            b"null" => Token::Null,
            word if str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok()) => Token::Number(word),
            _ if length == rest.len() => return Err(SyntaxError::EndsTooSoon),
            _ => return Err(SyntaxError::Expected("a value")),
        };
        self.at += length;
        Ok(token)
    }

    /// Moves past one value, and checks it.
    pub fn check_value(&mut self) -> Result<(), SyntaxError> {
        let closing = match self.token()? {
            Token::List => b']',
            Token::Object => b'}',
            _ => return Ok(()),
        };
        let mut is_first = true;
        while self.has_next(closing, std::mem::take(&mut is_first))? {
            if closing == b'}' {
                self.key()?;
            }
            self.check_value()?;
        }
        Ok(())
    }

    /// Moves past one value of a text that has been checked, and returns it.
    pub fn skip_value(&mut self) -> Result<&'a [u8], SyntaxError> {
        self.peek();
        let start = self.at;
        match self.token()? {
            Token::List => self.skip_to_closing(b'[', b']')?,
            Token::Object => self.skip_to_closing(b'{', b'}')?,
            _ => {}
        }
        Ok(self.since(start))
    }

    /// It jumps from bracket to bracket. One is inside a string if an odd number of quotes come before it.
    pub fn skip_to_closing(&mut self, opening: u8, closing: u8) -> Result<(), SyntaxError> {
        let rest = self.rest();
        let (mut open, mut counted, mut is_in_text) = (1, 0, false);
        for bracket in memchr::memchr2_iter(opening, closing, rest) {
            is_in_text ^= has_odd_quotes(&rest[counted..bracket]);
            counted = bracket;
            if !is_in_text {
                open += if rest[bracket] == opening { 1 } else { -1 };
            }
            if open == 0 {
                self.at += bracket + 1;
                self.depth -= 1;
                return Ok(());
            }
        }
        Err(SyntaxError::EndsTooSoon)
    }
}

/// Of those that are not escaped.
#[inline]
fn has_odd_quotes(text: &[u8]) -> bool {
    let count =
        |(is_odd, has_escape): (bool, bool), byte: &u8| (is_odd ^ (*byte == b'"'), has_escape | (*byte == b'\\'));
    let (is_odd, has_escape) = text.iter().fold((false, false), count);
    if !has_escape {
        return is_odd;
    }
    let step = |(is_odd, is_escaped): (bool, bool), byte: &u8| {
        (is_odd ^ (*byte == b'"' && !is_escaped), *byte == b'\\' && !is_escaped)
    };
    text.iter().fold((false, false), step).0
}

/// Eight bytes at a time, because the lengths of numbers are too uneven for a branch on each digit.
#[inline(always)]
fn end_of_digits(text: &[u8], mut at: usize) -> usize {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    while let Some(bytes) = text[at..].first_chunk() {
        let values = u64::from_le_bytes(*bytes) ^ (EACH * u64::from(b'0'));
        let above_nine = (values | ((values & (EACH * 0x7F)) + EACH * (0x7F - 9))) & (EACH * 0x80);
        if above_nine != 0 {
            return at + above_nine.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}
