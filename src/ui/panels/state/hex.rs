//! A list of bytes as lines of hexadecimal, each under its address.

use std::ops::Range;

use eframe::egui::{Align2, Id, Rect, Response, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use crate::inspect::{Number, Path, Segment, Value};
use crate::ui::theme::{self, Theme};
use crate::ui::widgets;

const DIGIT_WIDTH: f32 = 7.3;
const NARROWEST_CELL: f32 = 19.0;
const WIDEST_CELL: f32 = 28.0;
const MARGIN: f32 = 6.0;
/// Powers of two, so that an address is read off its line and its column.
const BYTES_PER_LINE: [usize; 4] = [32, 16, 8, 4];

/// `None` unless it is a list of integers from 0 to 255.
pub fn bytes_of(value: &Value) -> Option<Vec<u8>> {
    let Value::List(items) = value else { return None };
    let byte = |item: &Value| match item {
        Value::Number(Number::Int(number)) => u8::try_from(*number).ok(),
        _ => None,
    };
    items.iter().map(byte).collect()
}

pub struct ByteArray {
    pub path: Path,
    pub bytes: Vec<u8>,
    /// A tick earlier, if that is known.
    pub before: Option<Vec<u8>>,
}

impl ByteArray {
    pub fn has_changed(&self, address: usize) -> bool {
        self.before.as_ref().is_some_and(|before| before.get(address) != self.bytes.get(address))
    }

    pub fn path_of(&self, address: usize) -> Path {
        self.path.join(Segment::index(address))
    }

    /// The address of the byte that `path` names, if it is one of these.
    pub fn address_of(&self, path: &Path) -> Option<usize> {
        let Some([Segment::Number(address)]) = path.0.strip_prefix(&self.path.0[..]) else { return None };
        usize::try_from(*address).ok().filter(|address| *address < self.bytes.len())
    }

    /// As a condition names the byte: `ram[0x75]`.
    pub fn expression_of(&self, address: usize) -> String {
        format!("{}[{address:#04X}]", self.path)
    }

    /// The addresses of each line that fits `width`.
    pub fn lines(&self, width: f32) -> impl Iterator<Item = Range<usize>> + use<> {
        let length = self.bytes.len();
        let columns = self.columns(width);
        (0..length).step_by(columns).map(move |start| start..length.min(start + columns))
    }

    fn address_digits(&self) -> usize {
        (self.bytes.len().saturating_sub(1).max(1).ilog(16) as usize + 1).max(4)
    }

    /// Where the bytes begin, after the address.
    fn gutter_width(&self) -> f32 {
        2.0 * MARGIN + self.address_digits() as f32 * DIGIT_WIDTH
    }

    fn columns(&self, width: f32) -> usize {
        let fits = |columns: &usize| self.gutter_width() + *columns as f32 * NARROWEST_CELL <= width;
        BYTES_PER_LINE.into_iter().find(fits).unwrap_or(2)
    }
}

/// One line, in a list `width` wide.
pub struct HexLine<'a> {
    pub array: &'a ByteArray,
    pub addresses: Range<usize>,
    pub width: f32,
    pub selected: Option<usize>,
    /// What a search asked for.
    pub found: Option<usize>,
}

impl HexLine<'_> {
    /// Returns each byte's address and response. `label` describes a byte.
    pub fn show(&self, ui: &Ui, rect: Rect, label: impl Fn(usize) -> String) -> Vec<(usize, Response)> {
        let theme = theme::of(ui);
        let array = self.array;
        let start = format!("{:01$X}", self.addresses.start, array.address_digits());
        let position = rect.left_center() + vec2(MARGIN, 0.0);
        ui.painter().text(position, Align2::LEFT_CENTER, start, theme::code_font(), theme.weak);

        let cell_width = ((self.width - array.gutter_width()) / array.columns(self.width) as f32).min(WIDEST_CELL);
        let mut cell = Rect::from_min_size(rect.min + vec2(array.gutter_width(), 0.0), vec2(cell_width, rect.height()));
        let mut responses = Vec::new();
        for address in self.addresses.clone() {
            let id = Id::unique(("byte", &array.path, address));
            let response = widgets::labelled(ui, cell, id, Sense::click(), || label(address));
            self.paint_byte(ui, theme, address, &response);
            responses.push((address, response));
            cell = cell.translate(vec2(cell_width, 0.0));
        }
        responses
    }

    fn paint_byte(&self, ui: &Ui, theme: &Theme, address: usize, response: &Response) {
        let painter = ui.painter();
        let cell = response.rect.shrink(1.0);
        let byte = self.array.bytes[address];
        let is_selected = self.selected == Some(address);
        widgets::highlight_row(ui, response, is_selected);
        if is_selected || self.found == Some(address) || response.context_menu_opened() {
            painter.rect_stroke(response.rect, 3.0, Stroke::new(1.0, theme.accent), StrokeKind::Inside);
        }
        let color = if self.array.has_changed(address) {
            // The bar says it without colour.
            let bar = Rect::from_center_size(pos2(cell.center().x, cell.bottom() - 1.5), vec2(2.0 * DIGIT_WIDTH, 2.0));
            painter.rect_filled(bar, 1.0, theme.changed);
            theme.changed
        } else if byte == 0 {
            theme.weak
        } else {
            theme.accent.lerp_to_gamma(theme.text, 0.45)
        };
        painter.text(cell.center(), Align2::CENTER_CENTER, format!("{byte:02X}"), theme::code_font(), color);
    }
}
