//! Text with `{expressions}` in it, as a breakpoint's name may have.

#[cfg(feature = "window")]
use crate::condition::SymbolTable;
use crate::condition::{Evaluator, Expression};
use crate::sim::TickContext;

#[derive(Clone, Debug, Default)]
pub struct Template {
    /// Each expression with the text before it.
    parts: Vec<(String, Expression)>,
    tail: String,
}

impl Template {
    /// Braces around anything but an expression stay text.
    #[cfg(feature = "window")]
    pub fn parse(text: &str, symbols: &SymbolTable) -> Self {
        let mut template = Self::default();
        for piece in text.split_inclusive('}') {
            let braced = piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{'));
            match braced.and_then(|(before, inside)| Some((before, Expression::parse(inside, symbols).ok()?))) {
                Some((before, expression)) => {
                    template.parts.push((std::mem::take(&mut template.tail) + before, expression))
                }
                None => template.tail += piece,
            }
        }
        template
    }

    #[cfg(feature = "cli")]
    pub fn plain(text: String) -> Self {
        Self { parts: Vec::new(), tail: text }
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.parts.iter().map(|(_, expression)| expression)
    }
}

pub(super) struct TemplateWriter {
    template: Template,
    evaluators: Vec<Evaluator>,
}

impl TemplateWriter {
    pub fn new(template: &Template) -> Self {
        Self { template: template.clone(), evaluators: template.expressions().map(Evaluator::new).collect() }
    }

    pub fn has_values(&self) -> bool {
        !self.evaluators.is_empty()
    }

    #[inline]
    pub fn push(&mut self, context: &TickContext<'_>) {
        for evaluator in &mut self.evaluators {
            evaluator.push(context);
        }
    }

    pub fn text(&self) -> String {
        let filled = self.template.parts.iter().zip(&self.evaluators).map(|((before, _), evaluator)| {
            before.clone() + &evaluator.value().to_value().map_or_else(|| "absent".to_owned(), |value| value.brief())
        });
        filled.collect::<String>() + &self.template.tail
    }
}
