//! A text field for expressions, with completion, and with any error underlined.

use eframe::egui::text::{CCursor, CCursorRange, LayoutJob};
use eframe::egui::{
    Area, Button, Frame, Id, Key, Modifiers, Order, Rect, Response, RichText, Stroke, TextBuffer, TextEdit, TextFormat,
    Ui, vec2,
};

use crate::condition::{Completion, Diagnostic, Expression, SymbolTable, complete};
use crate::ui::theme;

const MAX_COMPLETIONS: usize = 8;

pub struct ExpressionField<'a, T = Expression> {
    pub label: &'a str,
    pub hint: &'static str,
    pub symbols: &'a SymbolTable,
    pub parse: fn(&str, &SymbolTable) -> Result<T, Diagnostic>,
    pub width: f32,
}

pub struct FieldResponse {
    pub response: Response,
    pub has_changed: bool,
    /// Enter was pressed on a valid expression.
    pub is_submitted: bool,
    /// Left out while completions are on offer, because the word is only half typed.
    pub diagnostic: Option<Diagnostic>,
}

#[derive(Clone, Default)]
struct Popup {
    offers: Vec<Completion>,
    /// Only once the arrows have moved it does Enter complete instead of submit.
    chosen: Option<usize>,
    cursor: usize,
    rect: Option<Rect>,
}

impl<T> ExpressionField<'_, T> {
    pub fn show(&self, ui: &mut Ui, text: &mut String) -> FieldResponse {
        let id = Id::unique(("expression", self.label));
        let theme = theme::of(ui);
        let mut popup: Popup = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let mut has_changed = popup.take_keys(ui).is_some_and(|index| popup.accept(index, text, id, ui));
        let diagnostic_in =
            |text: &str| if text.trim().is_empty() { None } else { (self.parse)(text, self.symbols).err() };
        let mut layouter = |ui: &Ui, buffer: &dyn TextBuffer, _| {
            let text = buffer.as_str();
            let plain = TextFormat::simple(theme::code_font(), theme.text);
            let wrong = diagnostic_in(text).map_or(0..0, |diagnostic| diagnostic.span);
            let mut job = LayoutJob::default();
            job.append(&text[..wrong.start], 0.0, plain.clone());
            job.append(
                &text[wrong.clone()],
                0.0,
                TextFormat { underline: Stroke::new(1.5, theme.error), ..plain.clone() },
            );
            job.append(&text[wrong.end..], 0.0, plain);
            ui.painter().layout_job(job)
        };
        let edit =
            TextEdit::singleline(text).id(id).hint_text(self.hint).desired_width(self.width).margin(vec2(5.0, 4.0));
        let output =
            edit.font(theme::code_font()).lock_focus(!popup.offers.is_empty()).layouter(&mut layouter).show(ui);
        let response = output.response.response.accessible_name(self.label);
        has_changed |= response.changed();

        let is_over_popup =
            popup.rect.zip(ui.pointer_latest_pos()).is_some_and(|(rect, pointer)| rect.contains(pointer));
        if let Some(range) = output.cursor_range
            && response.has_focus()
        {
            let cursor = text.char_indices().nth(range.primary.index.into()).map_or(text.len(), |(offset, _)| offset);
            popup.offer(complete(&text[..cursor], self.symbols), cursor);
        } else if !is_over_popup {
            popup = Popup::default();
        }
        if let Some(index) = popup.show(ui, id, response.rect) {
            has_changed |= popup.accept(index, text, id, ui);
            response.request_focus();
        }
        let diagnostic = diagnostic_in(text);
        let pressed_enter = super::text_field::was_submitted(&response);
        let is_submitted = pressed_enter && diagnostic.is_none() && !text.trim().is_empty();
        if pressed_enter && diagnostic.is_some() {
            response.request_focus();
        }
        let diagnostic = if popup.offers.is_empty() { diagnostic } else { None };
        ui.data_mut(|data| data.insert_temp(id, popup));
        FieldResponse { response, has_changed, is_submitted, diagnostic }
    }
}

impl Popup {
    fn offer(&mut self, mut offers: Vec<Completion>, cursor: usize) {
        offers.truncate(MAX_COMPLETIONS);
        if offers != self.offers {
            self.chosen = None;
        }
        self.offers = offers;
        self.cursor = cursor;
    }

    fn take_keys(&mut self, ui: &Ui) -> Option<usize> {
        let count = Some(self.offers.len()).filter(|count| *count > 0)?;
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if pressed(Key::ArrowDown) {
            self.chosen = Some(self.chosen.map_or(0, |index| (index + 1) % count));
        }
        if pressed(Key::ArrowUp) {
            self.chosen = Some((self.chosen.unwrap_or(0) + count - 1) % count);
        }
        (pressed(Key::Tab) || (self.chosen.is_some() && pressed(Key::Enter))).then_some(self.chosen.unwrap_or(0))
    }

    fn accept(&mut self, index: usize, text: &mut String, id: Id, ui: &Ui) -> bool {
        let Completion { start, word, .. } = std::mem::take(&mut self.offers).swap_remove(index);
        let fits = text.get(start..self.cursor).is_some();
        if let Some(mut state) = TextEdit::load_state(ui.ctx(), id)
            && fits
        {
            text.replace_range(start..self.cursor, &word);
            state
                .cursor
                .set_char_range(Some(CCursorRange::one(CCursor::new(text[..start + word.len()].chars().count()))));
            state.store(ui.ctx(), id);
        }
        fits
    }

    fn show(&mut self, ui: &Ui, id: Id, field: Rect) -> Option<usize> {
        self.rect = None;
        self.offers.first()?;
        let shown = Area::new(id.with("popup"))
            .order(Order::Foreground)
            .fixed_pos(field.left_bottom() + vec2(0.0, 2.0))
            .show(ui.ctx(), |ui| {
                let offer = |(index, offer): (usize, &Completion)| {
                    let button =
                        Button::selectable(self.chosen.unwrap_or(0) == index, RichText::new(&offer.word).monospace());
                    button.shortcut_text(offer.kind).min_size(vec2(210.0, 0.0))
                };
                let buttons: Vec<_> = self.offers.iter().enumerate().map(offer).collect();
                let list = |ui: &mut Ui| buttons.into_iter().map(|button| ui.add(button).clicked()).collect::<Vec<_>>();
                Frame::popup(ui.style()).show(ui, list).inner.iter().position(|clicked| *clicked)
            });
        self.rect = Some(shown.response.rect);
        shown.inner
    }
}

pub fn show_diagnostic(ui: &mut Ui, diagnostic: &Diagnostic) {
    super::prose::message(ui, theme::of(ui).error, format!("{}. {}", diagnostic.message, diagnostic.help));
}
